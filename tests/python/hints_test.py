"""`caif.Hints` does what `caif hints` does."""
import json
import pickle

import caif
from harness.commands import CAIF, CommandTest

BRANCHES = """caif-branches 1
program "{}"
function "f"
branch 0 yes 1023 no 0 words can
branch 1 yes 0 no {} words fast
end
"""


def rounded(scores):
    """The command prints fewer digits."""
    return [{key: round(value, 9) if isinstance(value, float) else value
             for key, value in score.items()} for score in scores]


class Hints(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("first", BRANCHES.format("first", 1023))
        self.write("second", BRANCHES.format("second", 255))
        self.first, self.second = (str(self.directory / name) for name in ("first", "second"))

    def test_training_gives_the_commands_model_and_options_keep_it(self):
        self.output(CAIF, "hints", "train", "--max-tests", "1", "first", "-o", "model")
        model = caif.Hints.train(self.first, max_tests=1)
        options = pickle.loads(pickle.dumps(caif.Options(hints=str(self.directory / "model"))))
        self.assertEqual([model, caif.Options(**options)["hints"]], [self.read("model")] * 2)

        pooled = model.evaluate(self.first)[-1]
        self.assertEqual((pooled["program"], pooled["sites"], pooled["was_trained_on"]),
                         (None, 1, True))

    def test_cross_validation_gives_the_commands_scores(self):
        printed = self.output(CAIF, "hints", "eval", "--json", "--cross-validate", "first",
                              "second")
        self.assertEqual(rounded(caif.Hints.cross_validate(self.first, self.second)),
                         rounded(json.loads(printed)["scores"]))
