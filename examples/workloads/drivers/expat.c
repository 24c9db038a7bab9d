/* Parses the XML document on the standard input, and digests its elements, attributes and text. */
#include "driver.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

/* Expat would draw a random one, and its hash tables would then collide differently each run. */
enum {
    HASH_SALT = 1
};

typedef struct {
    size_t elements;
    uint64_t digest;
} summary;

static void add_text(void *context, const XML_Char *text, int length)
{
    summary *document = context;
    document->digest = driver_digest(document->digest, text, (size_t)length);
}

static void open_element(void *context, const XML_Char *name, const XML_Char **attributes)
{
    add_text(context, name, (int)strlen(name));
    for (; *attributes; attributes++) {
        add_text(context, *attributes, (int)strlen(*attributes));
    }
}

static void close_element(void *context, const XML_Char *name)
{
    summary *document = context;
    document->elements++;
    add_text(context, name, (int)strlen(name));
}

int main(void)
{
    driver_input input = driver_read_input();
    summary document = {0};

    XML_Parser parser = XML_ParserCreate(NULL);
    driver_require(parser != NULL, "out of memory");
    XML_SetHashSalt(parser, HASH_SALT);
    XML_SetUserData(parser, &document);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetCharacterDataHandler(parser, add_text);
    if (XML_Parse(parser, input.bytes, (int)input.size, XML_TRUE) != XML_STATUS_OK) {
        driver_fail(XML_ErrorString(XML_GetErrorCode(parser)));
    }

    XML_ParserFree(parser);
    free(input.bytes);
    return driver_report(document.elements, "elements", document.digest);
}
