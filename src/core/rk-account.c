#include "core/rk-account.h"

const char *const rk_look_names[] = { "none", "read", "failed", "unsupported", NULL };

RkAccount *
rk_account_new (void)
{
  RkAccount *account = g_new0 (RkAccount, 1);

  rk_quota_init (&account->quota);
  return account;
}

void
rk_account_free (RkAccount *account)
{
  g_free (account->name);
  g_free (account->agent);
  g_free (account->folder);
  g_strfreev (account->environment);
  g_free (account->program);
  g_free (account->version);
  g_free (account->subscription);
  rk_quota_clear (&account->quota);
  g_free (account->problem_detail);
  g_free (account);
}
