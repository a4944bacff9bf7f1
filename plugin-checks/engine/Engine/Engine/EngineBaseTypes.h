#pragma once

enum ENetMode { NM_Standalone, NM_DedicatedServer, NM_ListenServer, NM_Client };
enum ELevelTick { LEVELTICK_TimeOnly, LEVELTICK_ViewportsOnly, LEVELTICK_All, LEVELTICK_PauseTick };

struct FTickFunction
{
	bool bCanEverTick = false;
};
struct FActorComponentTickFunction : FTickFunction {};
