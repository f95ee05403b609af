#pragma once

#include "core/rk-format.h"

/* All plain output goes through these, so that no text can act on the terminal. */

void rk_print (const char *format, ...) G_GNUC_PRINTF (1, 2);
void rk_print_heading (const char *text);
void rk_print_error (const char *message);

/* Aligned columns. On a terminal the last one is cut to fit. */
typedef struct RkTextTable RkTextTable;

RkTextTable *rk_table_new (const char *indent);
void rk_table_free (RkTextTable *table);
/* Both take exactly @n_cells texts, of which NULL is an empty one. */
void rk_table_add_header (RkTextTable *table, int n_cells, ...);
void rk_table_add_row (RkTextTable *table, int n_cells, ...);
/* A line under the last row, from its second column on. It is never cut. NULL adds none. */
void rk_table_add_note (RkTextTable *table, const char *text);
void rk_table_print (RkTextTable *table);
/* The same with nothing cut. */
void rk_table_print_whole (RkTextTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkTextTable, rk_table_free)
