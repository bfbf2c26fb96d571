#include "traces/writer.h"

/* g_string_append_printf allocates each time, which doubles the cost. */
void writer_put(struct writer *writer, const char *format, ...)
{
    char piece[1024];
    va_list values;

    va_start(values, format);
    g_vsnprintf(piece, sizeof piece, format, values);
    va_end(values);
    g_string_append(writer->text, piece);
}

void writer_put_text(struct writer *writer, const char *before,
                     const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    if (!valid)
        return;
    writer_put(writer, " %s\"", before);
    for (const char *letter = valid; *letter; letter++) {
        if (*letter == '"' || *letter == '\\')
            g_string_append_c(writer->text, '\\');
        g_string_append_c(writer->text,
                          g_ascii_iscntrl(*letter) ? ' ' : *letter);
    }
    writer_put(writer, "\"");
}
