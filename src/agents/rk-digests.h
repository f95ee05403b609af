#pragma once

#include "agents/rk-transcripts.h"

/* What has been made of each of some transcripts, so that only changed ones are read again. */
typedef struct RkDigests RkDigests;

/* Makes a file's digest. @grown is its last one if the file has only become longer, or else NULL.
 * Called from several threads at once. */
typedef GBytes *(*RkDigestFunc) (const char *path, GBytes *grown, gpointer data);

typedef void (*RkWriteFunc) (gconstpointer bytes, gsize size, gpointer data);

/* @saved, which may be NULL, is from rk_digests_save(). Those of files that were last written
 * before @since are not kept. */
RkDigests *rk_digests_new (GBytes *saved, RkTime since);
void rk_digests_free (RkDigests *digests);

/* The GBytes of each of @transcripts, in their order. @digests may be NULL. */
GPtrArray *rk_digests_get (RkDigests *digests, const GArray *transcripts, RkDigestFunc func,
                           gpointer data);
/* Drops those of files that are gone. Returns whether there is any change to save. */
gboolean rk_digests_prune (RkDigests *digests);
/* In pieces, so that a large index is not in memory twice. */
void rk_digests_save (const RkDigests *digests, RkWriteFunc write, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkDigests, rk_digests_free)
