#pragma once

#include "PhalanxConvert.h"

/** Whose eyes this peer draws with. */
struct FPhalanxView
{
	/** PHX_TEAM_ANY sees everything. */
	PhxTeam Team = PHX_TEAM_ANY;

	/** The rectangle of the fog texture. Without cells there is none. */
	PhxVec2 FogCenter{};
	int32 FogColumns = 0;
	int32 FogRows = 0;
};

/** A copy of all that is drawn, as of one tick. Any thread may read it while the next step runs. */
class FPhalanxFrame
{
public:
	/** What a state does not say of its agent's past. */
	struct FHistory
	{
		float YawBefore = 0.f;

		/** The latest frame in which it moved, or differed from the frame before. */
		uint32 ChangedInFrame = 0;
	};

	void Capture(const phx::World& World, const FPhalanxView& View, const FPhalanxFrame& Previous);

	/** Makes the next frame start anew, as it must after a restore. */
	void Forget();

	/** INDEX_NONE for an agent that was not there. A right guess saves the search. */
	int32 FindRow(PhxAgentId Id, int32 Guess = INDEX_NONE) const;

	/** Where to draw an agent's feet. */
	FTransform Interpolate(int32 Row, float Alpha, const phx::Point& Origin) const;

	int32 Num() const { return static_cast<int32>(Ids.size()); }
	bool IsAtRest(int32 Row) const { return Histories[Row].ChangedInFrame != Number; }
	bool IsHidden(int32 Row) const { return !Visibility.empty() && Visibility[Row] != PHX_VISIBILITY_VISIBLE; }

	/** It counts the captures, from 1. */
	uint32 Number = 0;
	uint32 Tick = 0;
	uint32 TickRate = 1;

	/** One row for each agent. */
	std::vector<PhxAgentState> States;
	std::vector<PhxCombatState> Combat;
	std::vector<FHistory> Histories;

	/** Those that the fog does not hide. */
	std::vector<PhxProjectile> Projectiles;

	/** The view's rectangle of the fog, from its corner with the least X and Y. */
	phx::Bytes FogCells;
	PhxVec2 FogCorner{};
	float FogCellSize = 0.f;

private:
	void ListAgents(PhxWorld* World);
	void Compare(int32 Row, const FPhalanxFrame& Previous);
	void HideWhatIsUnseen(PhxWorld* World, PhxTeam Team);
	void ReadFog(PhxWorld* World, const FPhalanxView& View);

	phx::Agents Ids;
	phx::Agents Listed;
	TMap<int64, int32> Rows;

	/** Empty if the view sees everything. */
	phx::Bytes Visibility;
};
