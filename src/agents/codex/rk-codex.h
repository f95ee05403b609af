#pragma once

#include "agents/rk-agent.h"

extern const RkAgent rk_codex_agent;
