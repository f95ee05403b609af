#pragma once

#include <adwaita.h>

/* A stretch of time on the calendar or the timeline. It takes any size, and shows the text that
 * fits. */
#define RK_TYPE_BLOCK (rk_block_get_type ())
G_DECLARE_FINAL_TYPE (RkBlock, rk_block, RK, BLOCK, GtkButton)

/* Any may be NULL. */
void rk_block_set_text (RkBlock *self, const char *top, const char *middle, const char *bottom);
/* What a screen reader calls it, and the longer explanation of its tooltip. */
void rk_block_describe (RkBlock *self, const char *name, const char *explanation);
/* In place of those that it was given before. NULL entries are passed over. */
void rk_block_set_styles (RkBlock *self, const char *const *styles, gsize n_styles);
void rk_block_place (RkBlock *self, GdkRectangle area);

/* Adds blocks to @parent, or removes its last ones, until @blocks has @n_blocks. @clicked gets
 * the parent and the block. */
void rk_blocks_resize (GPtrArray *blocks, guint n_blocks, GtkWidget *parent, GCallback clicked);
