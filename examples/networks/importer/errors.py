"""The ways in which an import fails. Their texts are meant for the user."""


class ImporterError(Exception):
    """A model is broken, or a tool failed on it."""


class Unsupported(ImporterError):
    """A valid model uses something that the importer lacks. Takes the name of that thing."""


class MissingTool(ImporterError):
    """MLIR is not installed."""
