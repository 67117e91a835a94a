#include "cli/markup.h"

#include <stdarg.h>
#include <string.h>

static const char style[] =
	":root{color-scheme:light dark;--line:#8884;--dim:#777;--high:#c62828;--medium:#b45309;--low:#56657a;--bar:#3b78c4;--fill:#8881}"
	"body{font:15px/1.5 system-ui,sans-serif;max-width:62rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}"
	"h1{font-size:1.6rem;margin-bottom:0}h2{font-size:1.2rem;margin-top:2.5rem}h3{font-size:1rem;margin:1.2rem 0 .3rem}"
	"section{border-top:1px solid var(--line);margin-top:2.5rem}section h2{margin-top:1rem}"
	"pre{font:13px/1.45 ui-monospace,monospace;background:var(--fill);padding:.6rem .8rem;overflow:auto;margin:.3rem 0}"
	"code{font:13px ui-monospace,monospace}a{color:var(--bar)}.dim{color:var(--dim)}.wide{overflow-x:auto}"
	"table{border-collapse:collapse;width:100%}th,td{text-align:left;padding:.25rem .6rem .25rem 0;border-bottom:1px solid var(--line);vertical-align:top}"
	"th,td:first-child,.n{white-space:nowrap}.n{text-align:right;font-variant-numeric:tabular-nums}"
	".badge{color:#fff;border-radius:3px;padding:.1rem .45rem;font-size:.8rem;font-weight:600;white-space:nowrap}"
	".high{background:var(--high)}.medium{background:var(--medium)}.low{background:var(--low)}"
	"mark{background:#c6282830;color:inherit}ins{background:#2e7d3230;text-decoration:none}del{background:#c6282830;text-decoration:none}"
	"fieldset{border:0;padding:0;margin:.5rem 0}legend{color:var(--dim);padding:0}label{display:inline-block;margin-right:.8rem;cursor:pointer}"
	".word{overflow-wrap:normal}.source i{display:inline-block;width:8ch;font-style:normal;color:var(--dim);user-select:none}"
	"summary{cursor:pointer;margin:.6rem 0}svg text{font:12px ui-monospace,monospace;fill:currentColor}";

static void escaped_print(FILE *out, const char *text)
{
	json_object *valid = json_from_path(text ?: "");

	for (const unsigned char *at = (const unsigned char *)json_object_get_string(valid); *at;
	     at++) {
		/* XML has no way to write the other control characters, nor U+FFFE and U+FFFF. */
		bool is_noncharacter = at[0] == 0xef && at[1] == 0xbf && at[2] >= 0xbe;

		if (strchr("<>&\"'", *at))
			fprintf(out, "&#%d;", *at);
		else if (*at != '\r')
			fputc(is_noncharacter || (*at < ' ' && *at != '\n' && *at != '\t') ? '?' :
											     *at,
			      out);
		at += 2 * is_noncharacter;
	}
	json_object_put(valid);
}

void markup(FILE *out, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	for (const char *at = format; *at; at++) {
		if (*at != '%' || *++at == '%')
			fputc(*at, out);
		else if (*at == 's')
			escaped_print(out, va_arg(arguments, const char *));
		else if (*at == 'g')
			fprintf(out, "%.1f", va_arg(arguments, double));
		else if (*at == 'd')
			fprintf(out, "%d", va_arg(arguments, int));
		else if (at += 2)
			fprintf(out, "%lld", va_arg(arguments, long long));
	}
	va_end(arguments);
}

void page_begin(FILE *out, const char *title)
{
	markup(out,
	       "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
	       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	       "<meta name=\"viewport\" content=\"width=device-width\"><title>%s</title>\n",
	       title);
	fprintf(out, "<style>%s</style></head><body>\n", style);
}
