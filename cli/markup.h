/* HTML, SVG and XML. A user's text stays text. */
#ifndef CLI_MARKUP_H
#define CLI_MARKUP_H

#include "cli/cli.h"

/* As fprintf(), but whatever "%s" stands for is escaped. It also knows "%d", "%lld", "%g" and "%%".
 */
PRINTF_LIKE(2, 3) void markup(FILE *out, const char *format, ...);
/* Up to and with <body>. The page loads nothing, and may run no script. */
void page_begin(FILE *out, const char *title);

#endif
