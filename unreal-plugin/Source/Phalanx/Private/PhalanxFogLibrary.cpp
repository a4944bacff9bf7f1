#include "PhalanxFogLibrary.h"

#include "PhalanxSimulation.h"

bool UPhalanxFogLibrary::SetFog(const UObject* WorldContextObject, FPhalanxFogSettings Settings)
{
	PhxFogDef Def = phx::defaults(phx_fog_def_init);
	Def.cell_size = Settings.CellSize;
	Def.interval = Settings.Interval;
	Def.walls_hide = Settings.bWallsHide;
	Def.heights_hide = Settings.bHeightsHide;
	Def.target_height = Settings.TargetHeight;
	Def.limits_targets = Settings.bLimitsTargets;
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_fog_set(Sim.Get(), &Def); });
}

bool UPhalanxFogLibrary::ClearFog(const UObject* WorldContextObject)
{
	return FPhalanxSimulation::Change(WorldContextObject, [](FPhalanxSimulation& Sim) { return phx_fog_clear(Sim.Get()); });
}

bool UPhalanxFogLibrary::GetFogSettings(const UObject* WorldContextObject, FPhalanxFogSettings& Settings)
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	PhxFogDef Def = phx::defaults(phx_fog_def_init);
	const bool bHasFog = Simulation && phx_fog_read_def(Simulation->Get(), &Def, sizeof(Def)) >= 0;
	Settings.CellSize = Def.cell_size;
	Settings.Interval = Def.interval;
	Settings.bWallsHide = Def.walls_hide != 0;
	Settings.bHeightsHide = Def.heights_hide != 0;
	Settings.TargetHeight = Def.target_height;
	Settings.bLimitsTargets = Def.limits_targets != 0;
	return bHasFog;
}

bool UPhalanxFogLibrary::ShareVision(const UObject* WorldContextObject, int32 FromTeam, int32 ToTeam, bool bShared)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_fog_share(Sim.Get(), Phalanx::ToTeam(FromTeam), Phalanx::ToTeam(ToTeam), bShared); });
}

bool UPhalanxFogLibrary::RevealArea(const UObject* WorldContextObject, int32 Team, FVector Center, float Radius, float Duration)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_fog_reveal(Sim.Get(), Phalanx::ToTeam(Team), Sim.Space.ToLocal2D(Center), Radius, Duration); });
}

EPhalanxVisibility UPhalanxFogLibrary::GetVisibility(const UObject* WorldContextObject, int32 Team, FVector Location)
{
	PhxVisibility Answer = PHX_VISIBILITY_HIDDEN;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		const PhxVec2 Point = Sim.Space.ToLocal2D(Location);
		return phx_fog_read_points(Sim.Get(), Phalanx::ToTeam(Team), &Point, 1, &Answer);
	});
	return Answer == PHX_VISIBILITY_VISIBLE ? EPhalanxVisibility::Visible : Answer == PHX_VISIBILITY_EXPLORED ? EPhalanxVisibility::Explored : EPhalanxVisibility::Hidden;
}

bool UPhalanxFogLibrary::IsAgentVisible(const UObject* WorldContextObject, int32 Team, FPhalanxAgent Agent)
{
	const PhxAgentId Id = Phalanx::ToId(Agent);
	PhxVisibility Answer = PHX_VISIBILITY_HIDDEN;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_fog_read_agents(Sim.Get(), Phalanx::ToTeam(Team), &Id, 1, &Answer); });
	return Answer == PHX_VISIBILITY_VISIBLE;
}
