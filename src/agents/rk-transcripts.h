#pragma once

#include "core/rk-time.h"

/* A transcript that has been found and not read. */
typedef struct
{
  char *path;
  RkTime modified_at;
} RkTranscript;

/* An empty array of RkTranscript. */
GArray *rk_transcripts_new (void);
/* Adds the file, if it has been written to since @since. */
void rk_transcripts_add (GArray *transcripts, const char *folder, const char *name, RkTime since);
void rk_transcripts_sort_newest_first (GArray *transcripts);

/* Each of @always or else its nearest parent that exists, and then the folders of the transcripts
 * that were written to last. */
GStrv rk_transcripts_list_folders (GArray *transcripts, const char *const *always);
