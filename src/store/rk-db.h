#pragma once

#include <glib.h>

/* A thin layer over SQLite. It keeps the first error, does nothing more once it has one, and gives
 * it up in rk_db_check() or rk_db_commit(), so that a run of statements needs one check. */
typedef struct RkDb RkDb;

typedef enum
{
  RK_COLUMN_TEXT,  /* char * */
  RK_COLUMN_CHARS, /* char[32] */
  RK_COLUMN_STRV,  /* GStrv, kept as GVariant text */
  RK_COLUMN_INT,   /* int or gboolean */
  RK_COLUMN_INT64,
  RK_COLUMN_DOUBLE,
  RK_COLUMN_NAME,   /* an enum, kept by name */
  RK_COLUMN_REASON, /* RkReason, kept by code */
} RkColumnType;

typedef struct
{
  const char *name;
  RkColumnType type;
  gsize offset;
  const char *const *names;
} RkColumn;

/* How a table maps onto a struct. */
typedef struct
{
  const char *name;
  const RkColumn *columns;
  gsize n_columns;
  gpointer (*new_row) (void);
  GDestroyNotify free_row;
} RkTable;

/* Brings the file up to date: @migrations[N] leads from version N to N + 1. */
RkDb *rk_db_open (const char *path, const char *const *migrations, GError **error);
void rk_db_close (RkDb *db);

gboolean rk_db_check (RkDb *db, GError **error);
/* Takes over @rows, and returns them if the check passes. */
GPtrArray *rk_db_check_rows (RkDb *db, GPtrArray *rows, GError **error);
/* Takes the write lock at once, so that what is read stays true until the commit. */
void rk_db_begin (RkDb *db);
void rk_db_begin_reading (RkDb *db);
gboolean rk_db_in_transaction (RkDb *db);
/* Rolls back if anything failed. @changed, if given, says whether anything was written. */
gboolean rk_db_commit (RkDb *db, gboolean *changed, GError **error);
void rk_db_rollback (RkDb *db);

/* Each ? in the SQL takes an argument: in @types, "s" stands for a string and "i" for a gint64. */
void rk_db_execute (RkDb *db, const char *sql, const char *types, ...);
/* The first column of the first row, or NULL. */
char *rk_db_get_text (RkDb *db, const char *sql, const char *types, ...);
/* The same, or 0. */
gint64 rk_db_get_number (RkDb *db, const char *sql, const char *types, ...);
GPtrArray *rk_db_select (RkDb *db, const RkTable *table, const char *clauses, const char *types,
                         ...);
/* Inserts @row or, if it differs, updates the one with its key. */
void rk_db_save (RkDb *db, const RkTable *table, gconstpointer row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkDb, rk_db_close)
