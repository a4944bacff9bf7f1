#include "PhalanxStats.h"

FPhalanxCounts::FPhalanxCounts(const phx::World& World)
	: Agents(World.state().agent_count)
{
	// Without room, these only count.
	phx_squads_list(World.get(), nullptr, 0, &Squads);
	phx_projectiles_read(World.get(), nullptr, sizeof(PhxProjectile), 0, &Projectiles);
	phx_world_memory(World.get(), &Bytes);
}

PhxResult FPhalanxProfiler::Attach(const phx::World& World)
{
	return phx_world_set_pass_callback(World.get(), &HandlePass, this);
}

void FPhalanxProfiler::HandlePass(void* User, const char* Name)
{
	bool& bIsOpen = static_cast<FPhalanxProfiler*>(User)->bScopeIsOpen;
#if CPUPROFILERTRACE_ENABLED
	if (bIsOpen)
	{
		FCpuProfilerTrace::OutputEndEvent();
	}
	bIsOpen = Name != nullptr && UE_TRACE_CHANNELEXPR_IS_ENABLED(CpuChannel);
	if (bIsOpen)
	{
		FCpuProfilerTrace::OutputBeginDynamicEvent(Name, __FILE__, __LINE__);
	}
#else
	bIsOpen = false;
#endif
}

void FPhalanxProfiler::ReportCounts(const phx::World& World)
{
#if STATS
	// Adding up the memory visits every cache, so not on each tick.
	constexpr uint32 TicksBetweenCounts = 16;
	if (World.tick() % TicksBetweenCounts == 1)
	{
		const FPhalanxCounts Counts(World);
		SET_DWORD_STAT(STAT_PhalanxAgents, static_cast<uint32>(Counts.Agents));
		SET_DWORD_STAT(STAT_PhalanxSquads, static_cast<uint32>(Counts.Squads));
		SET_DWORD_STAT(STAT_PhalanxProjectiles, static_cast<uint32>(Counts.Projectiles));
		SET_MEMORY_STAT(STAT_PhalanxMemory, static_cast<int64>(Counts.Bytes));
	}
#endif
}
