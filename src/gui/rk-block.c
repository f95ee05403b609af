#include "gui/rk-block.h"

#include "core/rk-text.h"
#include "gui/rk-compat.h"
#include "gui/rk-widgets.h"

#define NARROWEST_TEXT 10
#define ROOMY_WIDTH 64
#define VERTICAL_PADDING 3

struct _RkBlock
{
  GtkButton parent_instance;

  char *top;
  char *middle;
  char *bottom;
  char *explanation;
  char *styles;
};

G_DEFINE_FINAL_TYPE (RkBlock, rk_block, GTK_TYPE_BUTTON)

static PangoLayout *
lay_out (GtkWidget *widget, const char *text, int width, PangoWeight weight)
{
  PangoLayout *layout = gtk_widget_create_pango_layout (widget, text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_weight_new (weight));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_width (layout, width * PANGO_SCALE);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  return layout;
}

/* With little room, a time goes on without what follows it, and any other text is left out. */
static PangoLayout *
lay_out_heading (GtkWidget *widget, const char *text, int width, gboolean is_roomy)
{
  g_autoptr (PangoLayout) layout =
      text != NULL ? lay_out (widget, text, width, PANGO_WEIGHT_BOLD) : NULL;

  if (layout == NULL || is_roomy || !pango_layout_is_ellipsized (layout))
    return g_steal_pointer (&layout);
  if (!g_ascii_isdigit (*text))
    return NULL;
  pango_layout_set_text (layout, text, (int) strcspn (text, " "));
  if (pango_layout_is_ellipsized (layout))
    {
      g_autofree char *stacked =
          g_strdelimit (g_strdup (pango_layout_get_text (layout)), ":", '\n');

      pango_layout_set_text (layout, stacked, -1);
    }
  return pango_layout_is_ellipsized (layout) ? NULL : g_steal_pointer (&layout);
}

static int
get_height (PangoLayout *layout)
{
  int height = 0;

  if (layout != NULL)
    pango_layout_get_pixel_size (layout, NULL, &height);
  return height;
}

static void
draw (GtkWidget *widget, GtkSnapshot *snapshot, PangoLayout *layout, int x, int y)
{
  GdkRGBA color = rk_compat_get_color (widget);

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT ((float) x, (float) y));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
}

static void
rk_block_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  RkBlock *self = RK_BLOCK (widget);
  gboolean is_roomy = gtk_widget_get_width (widget) >= ROOMY_WIDTH;
  int padding = is_roomy ? 6 : 2;
  int width = gtk_widget_get_width (widget) - 2 * padding;
  int height = gtk_widget_get_height (widget);
  g_autoptr (PangoLayout) top = NULL;
  g_autoptr (PangoLayout) middle = NULL;
  g_autoptr (PangoLayout) bottom = NULL;
  int room;

  if (width < NARROWEST_TEXT)
    return;
  top = lay_out_heading (widget, self->top, width, is_roomy);
  bottom = lay_out_heading (widget, self->bottom, width, is_roomy);
  room = height - 2 * VERTICAL_PADDING - get_height (top) - get_height (bottom);

  if (top != NULL && get_height (top) <= height)
    draw (widget, snapshot, top, padding, MIN (VERTICAL_PADDING, (height - get_height (top)) / 2));
  if (bottom != NULL && room >= 0)
    draw (widget, snapshot, bottom, padding, height - VERTICAL_PADDING - get_height (bottom));
  if (self->middle == NULL || room <= 0 || !is_roomy)
    return;

  middle = lay_out (widget, self->middle, width, PANGO_WEIGHT_NORMAL);
  pango_layout_set_height (middle, room * PANGO_SCALE);
  if (get_height (middle) <= room)
    draw (widget, snapshot, middle, padding, VERTICAL_PADDING + get_height (top));
}

static void
rk_block_finalize (GObject *object)
{
  RkBlock *self = RK_BLOCK (object);

  g_free (self->top);
  g_free (self->middle);
  g_free (self->bottom);
  g_free (self->explanation);
  g_free (self->styles);
  G_OBJECT_CLASS (rk_block_parent_class)->finalize (object);
}

static void
rk_block_class_init (RkBlockClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = rk_block_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = rk_block_snapshot;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "block");
}

static void
rk_block_init (RkBlock *self)
{
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
}

void
rk_block_set_text (RkBlock *self, const char *top, const char *middle, const char *bottom)
{
  if (g_strcmp0 (self->top, top) == 0 && g_strcmp0 (self->middle, middle) == 0
      && g_strcmp0 (self->bottom, bottom) == 0)
    return;
  rk_text_set (&self->top, top);
  rk_text_set (&self->middle, middle);
  rk_text_set (&self->bottom, bottom);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
rk_block_describe (RkBlock *self, const char *name, const char *explanation)
{
  rk_widget_set_label (self, name);
  if (g_strcmp0 (self->explanation, explanation) == 0)
    return;
  rk_text_set (&self->explanation, explanation);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), explanation);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  explanation, -1);
}

void
rk_block_set_styles (RkBlock *self, const char *const *styles, gsize n_styles)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) classes = NULL;
  g_autofree char *joined = NULL;

  for (gsize i = 0; i < n_styles; i++)
    if (styles[i] != NULL)
      g_strv_builder_add (builder, styles[i]);
  classes = g_strv_builder_end (builder);
  joined = g_strjoinv (" ", classes);
  if (g_strcmp0 (self->styles, joined) == 0)
    return;
  rk_text_set (&self->styles, joined);
  gtk_widget_set_css_classes (GTK_WIDGET (self), (const char **) classes);
}

void
rk_block_place (RkBlock *self, GdkRectangle area)
{
  int least_width;
  int least_height;

  gtk_widget_measure (GTK_WIDGET (self), GTK_ORIENTATION_HORIZONTAL, -1, &least_width, NULL, NULL,
                      NULL);
  gtk_widget_measure (GTK_WIDGET (self), GTK_ORIENTATION_VERTICAL, -1, &least_height, NULL, NULL,
                      NULL);
  area.width = MAX (area.width, least_width);
  area.height = MAX (area.height, least_height);
  gtk_widget_size_allocate (GTK_WIDGET (self), &area, -1);
}

void
rk_blocks_resize (GPtrArray *blocks, guint n_blocks, GtkWidget *parent, GCallback clicked)
{
  while (blocks->len > n_blocks)
    gtk_widget_unparent (g_ptr_array_steal_index (blocks, blocks->len - 1));
  while (blocks->len < n_blocks)
    {
      GtkWidget *block = g_object_new (RK_TYPE_BLOCK, NULL);

      g_signal_connect_swapped (block, "clicked", clicked, parent);
      gtk_widget_set_parent (block, parent);
      g_ptr_array_add (blocks, block);
    }
}
