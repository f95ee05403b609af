#pragma once

#include "agents/rk-digests.h"
#include "engine/rk-engine.h"

/* The index keeps what has been read of an account's transcripts, in files beside the store. It is
 * only a cache: one that is missing, damaged or of another version is as good as an empty one. */

#define RK_INDEX_PATTERN "index-*.cache*"

typedef struct RkIndex RkIndex;

typedef enum
{
  RK_INDEX_SESSIONS,
  RK_INDEX_USE,
} RkIndexKind;

/* @since is as for rk_digests_new(). */
RkIndex *rk_index_open (RkEngine *engine, const RkState *state, const RkAccount *account,
                        RkIndexKind kind, RkTime since);
RkDigests *rk_index_get_digests (RkIndex *index);
/* Saves what has changed, if it can. */
void rk_index_close (RkIndex *index);

void rk_index_remove_all (RkEngine *engine, const RkAccount *account);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkIndex, rk_index_close)
