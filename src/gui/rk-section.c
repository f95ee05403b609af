#include "gui/rk-section.h"

#include "gui/rk-widgets.h"

#define ROWS_ADDED 15

struct _RkSection
{
  GtkBox parent_instance;

  GtkWidget *header;
  GtkLabel *title;
  AdwBin *suffix;
  GtkListBox *list;
  GtkWidget *more;

  int limit;
  GHashTable *rows; /* key → RkRow */
  GPtrArray *order; /* of RkRow, as they were added in this filling */
  gboolean has_more;
};

enum
{
  PROP_TITLE = 1,
  PROP_LIMIT,
  PROP_SUFFIX,
};

G_DEFINE_FINAL_TYPE (RkSection, rk_section, GTK_TYPE_BOX)

static guint expanded_signal;

static int
find_place (RkSection *self, gpointer row)
{
  guint place;

  return g_ptr_array_find (self->order, row, &place) ? (int) place : G_MAXINT;
}

static int
compare_rows_cb (GtkListBoxRow *a, GtkListBoxRow *b, gpointer self)
{
  return find_place (self, a) - find_place (self, b);
}

static gboolean
remove_if_stale (gpointer key, gpointer row, gpointer data)
{
  RkSection *self = data;

  if (find_place (self, row) != G_MAXINT)
    return FALSE;
  gtk_list_box_remove (self->list, row);
  return TRUE;
}

static void
more_clicked_cb (RkSection *self)
{
  self->limit += ROWS_ADDED;
  g_signal_emit (self, expanded_signal, 0);
}

static void
rk_section_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  RkSection *self = RK_SECTION (object);

  if (id == PROP_LIMIT)
    self->limit = g_value_get_int (value);
  else if (id == PROP_SUFFIX)
    adw_bin_set_child (self->suffix, g_value_get_object (value));
  else
    {
      gtk_label_set_text (self->title, g_value_get_string (value));
      gtk_widget_set_visible (self->header, TRUE);
      rk_widget_set_label (self->list, g_value_get_string (value));
    }
}

static void
rk_section_finalize (GObject *object)
{
  g_hash_table_unref (RK_SECTION (object)->rows);
  g_ptr_array_unref (RK_SECTION (object)->order);
  G_OBJECT_CLASS (rk_section_parent_class)->finalize (object);
}

static void
rk_section_class_init (RkSectionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->set_property = rk_section_set_property;
  object_class->finalize = rk_section_finalize;
  g_object_class_install_property (
      object_class, PROP_TITLE, g_param_spec_string ("title", NULL, NULL, NULL, G_PARAM_WRITABLE));
  g_object_class_install_property (
      object_class, PROP_LIMIT,
      g_param_spec_int ("limit", NULL, NULL, 1, G_MAXINT, ROWS_ADDED, G_PARAM_WRITABLE));
  g_object_class_install_property (
      object_class, PROP_SUFFIX,
      g_param_spec_object ("suffix", NULL, NULL, GTK_TYPE_WIDGET, G_PARAM_WRITABLE));
  expanded_signal = g_signal_new ("expanded", RK_TYPE_SECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource (widget_class, RK_RESOURCE ("section.ui"));
  gtk_widget_class_bind_template_child (widget_class, RkSection, header);
  gtk_widget_class_bind_template_child (widget_class, RkSection, title);
  gtk_widget_class_bind_template_child (widget_class, RkSection, suffix);
  gtk_widget_class_bind_template_child (widget_class, RkSection, list);
  gtk_widget_class_bind_template_child (widget_class, RkSection, more);
  gtk_widget_class_bind_template_callback (widget_class, more_clicked_cb);
}

static void
rk_section_init (RkSection *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->limit = ROWS_ADDED;
  self->rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->order = g_ptr_array_new ();
  gtk_list_box_set_sort_func (self->list, compare_rows_cb, self, NULL);
}

void
rk_section_begin (RkSection *self)
{
  g_ptr_array_set_size (self->order, 0);
  self->has_more = FALSE;
}

RkRow *
rk_section_add (RkSection *self, const char *key)
{
  RkRow *row = g_hash_table_lookup (self->rows, key);

  self->has_more = (int) self->order->len >= self->limit;
  if (self->has_more)
    return NULL;
  if (row == NULL)
    {
      row = g_object_new (RK_TYPE_ROW, NULL);
      g_hash_table_insert (self->rows, g_strdup (key), row);
      gtk_list_box_append (self->list, GTK_WIDGET (row));
    }
  g_ptr_array_add (self->order, row);
  return row;
}

gboolean
rk_section_end (RkSection *self)
{
  g_hash_table_foreach_remove (self->rows, remove_if_stale, self);
  for (guint i = 0; i < self->order->len; i++)
    if (gtk_list_box_row_get_index (self->order->pdata[i]) != (int) i)
      {
        gtk_list_box_invalidate_sort (self->list);
        break;
      }
  gtk_widget_set_visible (self->more, self->has_more);
  gtk_widget_set_visible (GTK_WIDGET (self), self->order->len > 0);
  return self->order->len > 0;
}

int
rk_section_get_limit (RkSection *self)
{
  return self->limit;
}
