#include "engine/rk-commits.h"

#include "core/rk-text.h"
#include "platform/rk-child.h"

/* The store may be locked meanwhile. */
#define TIMEOUT_SECONDS 3

static char *
ask_git (const char *folder, const char *const *argv)
{
  /* Rekindle may have been called from a hook of another repository. */
  g_auto (GStrv) environment = g_environ_unsetenv (g_get_environ (), "GIT_DIR");
  g_auto (RkChildResult) result = { 0 };
  RkChild child = {
    .argv = argv, .environment = environment, .folder = folder, .timeout_seconds = TIMEOUT_SECONDS
  };

  if (folder == NULL || !rk_child_run (&child, &result, NULL) || !result.succeeded
      || result.output->len == 0)
    return NULL;
  return g_strchomp (g_utf8_make_valid (result.output->str, -1));
}

char *
rk_commits_get_head (const char *folder)
{
  return ask_git (folder, (const char *[]){ "git", "rev-parse", "--verify", "HEAD", NULL });
}

char *
rk_commits_list (const char *folder, const char *base, RkTime since)
{
  /* By their dates, commits that were only fetched or checked out are left out. */
  g_autofree char *age = g_strdup_printf ("--max-age=%" G_GINT64_FORMAT, since);
  const char *most = "--max-count=" G_STRINGIFY (RK_LIST_LIMIT);
  g_autofree char *not_base = base != NULL ? g_strconcat ("^", base, NULL) : g_strdup ("HEAD");

  return ask_git (folder,
                  (const char *[]){ "git", "rev-list", "--reverse", "--no-commit-header",
                                    "--format=%h %s", most, age, "HEAD", not_base, "--", NULL });
}
