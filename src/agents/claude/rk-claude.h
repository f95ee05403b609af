#pragma once

#include "agents/rk-agent.h"

extern const RkAgent rk_claude_agent;
