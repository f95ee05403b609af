#pragma once

#include "agents/rk-json.h"
#include "core/rk-account.h"

/* What undoing an account's installation takes. It is a file of its own in the home, since
 * uninstalling must not depend on the store. */

#define RK_RECEIPT_PATTERN "installed-*.json"

gboolean rk_receipt_exists (const char *home, const RkAccount *account);
/* For rk_json_file_set_blanks(). Empty if there is no receipt. */
JsonObject *rk_receipt_load_blanks (const char *home, const RkAccount *account);
gboolean rk_receipt_save (const char *home, const RkAccount *account, JsonObject *blanks,
                          GError **error);
void rk_receipt_delete (const char *home, const RkAccount *account);
/* The RkAccounts that have one. */
GPtrArray *rk_receipt_list_accounts (const char *home);
