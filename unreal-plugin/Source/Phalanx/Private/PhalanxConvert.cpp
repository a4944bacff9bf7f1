#include "PhalanxConvert.h"

#include "Engine/World.h"
#include "PhalanxOrderSettings.h"
#include "PhalanxTerrainTypes.h"

namespace Phalanx
{
PhxVec2 ToFacing(const FVector& Direction)
{
	const PhxVec2 Facing = ToVec2(Direction);
	return FMath::Abs(Facing.x) + FMath::Abs(Facing.y) < 1e-6f ? PhxVec2{1.f, 0.f} : Facing;
}

FPhalanxAgent ToAgent(PhxAgentId Id)
{
	FPhalanxAgent Agent;
	Agent.Id = static_cast<int64>(Id);
	return Agent;
}

TArray<FPhalanxAgent> ToAgents(const phx::Agents& Ids)
{
	return ConvertEach(Ids, &ToAgent);
}

phx::Agents ToIds(const TArray<FPhalanxAgent>& Agents)
{
	return ToValues<PhxAgentId>(Agents, &ToId);
}

FPhalanxSquad ToSquad(PhxSquadHandle Handle)
{
	FPhalanxSquad Squad;
	Squad.Id = static_cast<int64>(Handle);
	return Squad;
}

TArray<FPhalanxSquad> ToSquads(const std::vector<PhxSquadHandle>& Handles)
{
	return ConvertEach(Handles, &ToSquad);
}

std::vector<PhxSquadHandle> ToHandles(const TArray<FPhalanxSquad>& Squads)
{
	return ToValues<PhxSquadHandle>(Squads, &ToHandle);
}

uint64 KeyOf(const FString& Name)
{
	// Names keep the case of their first use, which can differ between machines.
	const FTCHARToUTF8 Text(*UWorld::RemovePIEPrefix(Name).ToLower());
	return phx::key_of(Text.Get(), Text.Length());
}

EPhalanxSense ToSense(PhxSense Sense, int32& OutCustomSense)
{
	const bool bCustom = Sense >= PHX_SENSE_FIRST_CUSTOM;
	OutCustomSense = bCustom ? static_cast<int32>(Sense - PHX_SENSE_FIRST_CUSTOM) : 0;
	return bCustom ? EPhalanxSense::Custom : static_cast<EPhalanxSense>(Sense);
}

FPhalanxEvent ToEvent(const PhxEvent& Event)
{
	FPhalanxEvent Result;
	Result.Agent = ToAgent(Event.agent);
	Result.Other = ToAgent(Event.other);
	Result.Tick = static_cast<int32>(Event.tick);
	Result.Value = static_cast<int64>(Event.value);
	Result.Peer = Event.peer == PHX_NO_PEER ? -1 : static_cast<int32>(Event.peer);
	Result.Amount = static_cast<int32>(Event.amount);
	if (Event.kind >= PHX_EVENT_SQUAD_FORMED && Event.kind <= PHX_EVENT_SQUAD_INTERRUPTED)
	{
		Result.Squad = ToSquad(Event.value);
	}
	if (Event.kind == PHX_EVENT_SENSED || Event.kind == PHX_EVENT_LOST || Event.kind == PHX_EVENT_FORGOTTEN)
	{
		int32 CustomSense = 0;
		Result.Sense = ToSense(static_cast<PhxSense>(Event.value), CustomSense);
		Result.Value = CustomSense;
	}
	return Result;
}

PhxAttitudeSet ToAttitudes(const FPhalanxAffiliation& Affiliation)
{
	return (Affiliation.bDetectFriendlies ? PHX_ATTITUDE_SET_FRIENDLY : 0)
		| (Affiliation.bDetectNeutrals ? PHX_ATTITUDE_SET_NEUTRAL : 0)
		| (Affiliation.bDetectEnemies ? PHX_ATTITUDE_SET_HOSTILE : 0);
}

FPhalanxAffiliation ToAffiliation(PhxAttitudeSet Attitudes)
{
	FPhalanxAffiliation Affiliation;
	Affiliation.bDetectFriendlies = (Attitudes & PHX_ATTITUDE_SET_FRIENDLY) != 0;
	Affiliation.bDetectNeutrals = (Attitudes & PHX_ATTITUDE_SET_NEUTRAL) != 0;
	Affiliation.bDetectEnemies = (Attitudes & PHX_ATTITUDE_SET_HOSTILE) != 0;
	return Affiliation;
}

PhxMoveDef ToDef(const FPhalanxMoveSettings& Settings)
{
	PhxMoveDef Def = phx::defaults(phx_move_def_init);
	Def.acceptance_radius = Settings.AcceptanceRadius;
	Def.facing = ToVec2(Settings.Facing);
	Def.match_speed = Settings.bMatchSpeed;
	Def.stuck_time = Settings.StuckTime;
	Def.attack = Settings.bAttack;
	Def.persist = Settings.bPersist;
	return Def;
}

PhxMarchDef ToDef(const FPhalanxMarchSettings& Settings)
{
	PhxMarchDef Def = phx::defaults(phx_march_def_init);
	Def.facing = ToVec2(Settings.Facing);
	Def.width = Settings.Width;
	Def.speed = Settings.Speed;
	Def.stuck_time = Settings.StuckTime;
	Def.attack = Settings.bAttack;
	return Def;
}

PhxResult AddObstacle(PhxWorld* World, uint64 Id, const std::vector<PhxVec2>& Corners, const FPhalanxPassage& Passage)
{
	PhxObstacleDef Def = phx::defaults(phx_obstacle_def_init);
	Def.open_to = static_cast<PhxMovementKinds>(Passage.OpenTo) & PHX_MOVEMENT_KINDS_ALL;
	Def.owner = ToTeamOrAny(Passage.OwnerTeam);
	Def.see_through = Passage.bSeeThrough;
	return phx_obstacle_add_with(World, &Def, Id, Corners.data(), Corners.size());
}

PhxFilterDef ToDef(const FPhalanxFilter& Filter)
{
	PhxFilterDef Def = phx::defaults(phx_filter_def_init);
	Def.team = Filter.bOnlyTeam ? ToTeam(Filter.Team) : PHX_TEAM_ANY;
	Def.include_dying = Filter.bIncludeDying;
	Def.visible_to = ToTeamOrAny(Filter.VisibleToTeam);
	if (Filter.Observer.IsSet() || Filter.ObserverTeam != -1)
	{
		Def.observer_agent = ToId(Filter.Observer);
		Def.observer_team = Filter.Observer.IsSet() ? PHX_TEAM_ANY : ToTeam(Filter.ObserverTeam);
		Def.attitudes = ToAttitudes(Filter.Affiliation);
	}
	return Def;
}
}

PhxVec2 FPhalanxSpace::ToLocal2D(const FVector& Location) const
{
	const PhxVec3 Position = ToLocal(Location);
	return {Position.x, Position.y};
}

std::vector<PhxVec3> FPhalanxSpace::ToLocal(const TArray<FVector>& Locations) const
{
	return Phalanx::ToValues<PhxVec3>(Locations, [this](const FVector& Location) { return ToLocal(Location); });
}

std::vector<PhxVec2> FPhalanxSpace::ToLocal2D(const TArray<FVector>& Locations) const
{
	return Phalanx::ToValues<PhxVec2>(Locations, [this](const FVector& Location) { return ToLocal2D(Location); });
}

TArray<FVector> FPhalanxSpace::ToLevel(const std::vector<PhxVec3>& Positions) const
{
	return Phalanx::ConvertEach(Positions, [this](const PhxVec3& Position) { return ToLevel(Position); });
}
