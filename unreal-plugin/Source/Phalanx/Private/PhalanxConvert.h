#pragma once

#include "PhalanxCore.h"
#include "PhalanxTypes.h"

struct FPhalanxAgentSettings;
struct FPhalanxMarchSettings;
struct FPhalanxMoveSettings;
struct FPhalanxPassage;
struct FPhalanxReturnSettings;

/** Between Unreal's types and the library's. Nothing here checks a range, since the library names what is wrong. */
namespace Phalanx
{
inline phx::Point ToPoint(const FVector& Vector) { return {Vector.X, Vector.Y, Vector.Z}; }
inline FVector ToVector(const phx::Point& Point) { return FVector(Point.x, Point.y, Point.z); }
inline FVector ToVector(const PhxVec3& Vector) { return FVector(Vector.x, Vector.y, Vector.z); }
inline FVector ToVector(const PhxVec2& Vector) { return FVector(Vector.x, Vector.y, 0.0); }
inline FVector2D ToVector2D(const PhxVec2& Vector) { return FVector2D(Vector.x, Vector.y); }
inline PhxVec2 ToVec2(const FVector& Vector) { return {static_cast<float>(Vector.X), static_cast<float>(Vector.Y)}; }
inline PhxVec2 ToVec2(const FVector2D& Vector) { return {static_cast<float>(Vector.X), static_cast<float>(Vector.Y)}; }
inline PhxAgentId ToId(FPhalanxAgent Agent) { return static_cast<PhxAgentId>(Agent.Id); }
inline PhxSquadHandle ToHandle(FPhalanxSquad Squad) { return static_cast<PhxSquadHandle>(Squad.Id); }
inline PhxTeam ToTeamOrAny(int32 Team) { return Team == -1 ? PHX_TEAM_ANY : static_cast<PhxTeam>(Team); }
inline PhxTeam ToTeam(int32 Team) { return Team == -1 ? PHX_TEAM_UNAFFILIATED : static_cast<PhxTeam>(Team); }
inline int32 FromTeam(PhxTeam Team) { return Team == PHX_TEAM_UNAFFILIATED ? -1 : static_cast<int32>(Team); }
inline phx::Bytes ToBytes(const TArray<uint8>& Array) { return phx::Bytes(Array.GetData(), Array.GetData() + Array.Num()); }
inline TArray<uint8> ToArray(const phx::Bytes& Bytes) { return TArray<uint8>(Bytes.data(), static_cast<int32>(Bytes.size())); }

/** From an array of the library's to one of Unreal's. */
template <class FItem, class FConvert>
auto ConvertEach(const std::vector<FItem>& Items, FConvert Convert)
{
	TArray<decltype(Convert(Items[0]))> Results;
	Results.Reserve(static_cast<int32>(Items.size()));
	for (const FItem& Item : Items)
	{
		Results.Add(Convert(Item));
	}
	return Results;
}

/** And the other way. */
template <class FValue, class FItem, class FConvert>
std::vector<FValue> ToValues(const TArray<FItem>& Items, FConvert Convert)
{
	std::vector<FValue> Values;
	Values.reserve(Items.Num());
	for (const FItem& Item : Items)
	{
		Values.push_back(Convert(Item));
	}
	return Values;
}

/** For numbers and enums, which only need a cast. */
template <class FValue, class FItem>
std::vector<FValue> ToValues(const TArray<FItem>& Items)
{
	return ToValues<FValue>(Items, [](FItem Item) { return static_cast<FValue>(Item); });
}

/** For calls about something that may well be gone by now. */
inline PhxResult UnlessStale(PhxResult Result) { return Result == PHX_ERROR_STALE ? PHX_OK : Result; }

/** A direction without XY faces forward. */
PhxVec2 ToFacing(const FVector& Direction);

FPhalanxAgent ToAgent(PhxAgentId Id);
TArray<FPhalanxAgent> ToAgents(const phx::Agents& Ids);
phx::Agents ToIds(const TArray<FPhalanxAgent>& Agents);
FPhalanxSquad ToSquad(PhxSquadHandle Handle);
TArray<FPhalanxSquad> ToSquads(const std::vector<PhxSquadHandle>& Handles);
std::vector<PhxSquadHandle> ToHandles(const TArray<FPhalanxSquad>& Squads);
PhxAttitudeSet ToAttitudes(const FPhalanxAffiliation& Affiliation);
FPhalanxAffiliation ToAffiliation(PhxAttitudeSet Attitudes);

/** A number for a name, equal on every machine and in every editor world. */
uint64 KeyOf(const FString& Name);

/** The archetype of a config or a look, which is neither 0, for none, nor the 1 that old snapshots have for a trait in no asset. */
inline uint32 ArchetypeOf(const FString& Name) { return FMath::Max(static_cast<uint32>(KeyOf(Name)), 2u); }

/** Splits a sense of the library into ours, and the number of a custom one. */
EPhalanxSense ToSense(PhxSense Sense, int32& OutCustomSense);

FPhalanxEvent ToEvent(const PhxEvent& Event);
PhxAgentDef ToDef(const FPhalanxAgentSettings& Settings);
FPhalanxAgentSettings ToSettings(PhxAgentDef Def);
PhxMarchDef ToDef(const FPhalanxMarchSettings& Settings);
PhxMoveDef ToDef(const FPhalanxMoveSettings& Settings);
PhxFilterDef ToDef(const FPhalanxFilter& Filter);
void Overlay(PhxAgentDef& Def, const FPhalanxReturnSettings& Settings);
PhxResult AddObstacle(PhxWorld* World, uint64 Id, const std::vector<PhxVec2>& Corners, const FPhalanxPassage& Passage);
}

/** Between the level's coordinates and the simulation's. */
struct FPhalanxSpace
{
	phx::Point Origin;

	PhxVec3 ToLocal(const FVector& Location) const { return phx::to_simulation(Phalanx::ToPoint(Location), Origin); }
	FVector ToLevel(const PhxVec3& Position) const { return Phalanx::ToVector(phx::to_host(Position, Origin)); }
	PhxVec2 ToLocal2D(const FVector& Location) const;
	std::vector<PhxVec3> ToLocal(const TArray<FVector>& Locations) const;
	std::vector<PhxVec2> ToLocal2D(const TArray<FVector>& Locations) const;
	TArray<FVector> ToLevel(const std::vector<PhxVec3>& Positions) const;
};
