#include "PhalanxFrame.h"

#include "PhalanxParallel.h"
#include "PhalanxStats.h"

namespace Phalanx
{
static bool IsSamePoint(const PhxVec3& A, const PhxVec3& B)
{
	return A.x == B.x && A.y == B.y && A.z == B.z;
}

static bool LooksAlike(const PhxAgentState& A, const PhxAgentState& B)
{
	return IsSamePoint(A.position, B.position) && A.yaw == B.yaw && A.activity == B.activity && A.team == B.team && A.host_driven == B.host_driven;
}
}

void FPhalanxFrame::Capture(const phx::World& World, const FPhalanxView& View, const FPhalanxFrame& Previous)
{
	PHALANX_SCOPE(Capture);
	const PhxWorldState Now = World.state();
	Number = Previous.Number + 1;
	Tick = Now.tick;
	TickRate = Now.tick_rate;

	ListAgents(World.get());
	States.resize(Ids.size());
	phx_agents_read(World.get(), Ids.data(), Ids.size(), States.data(), sizeof(PhxAgentState));
	phx::read_combat(World.get(), Ids, Combat);
	phx::read_projectiles(World.get(), Projectiles);
	HideWhatIsUnseen(World.get(), View.Team);
	ReadFog(World.get(), View);

	Histories.resize(Ids.size());
	Phalanx::ParallelForInBlocks(Num(), [this, &Previous](int32 Row) { Compare(Row, Previous); });
}

void FPhalanxFrame::Forget()
{
	Ids.clear();
	Rows.Reset();
}

void FPhalanxFrame::ListAgents(PhxWorld* World)
{
	phx::collect(Listed, [World](PhxAgentId* Out, size_t Room, size_t* Count) { return phx_agents_list(World, Out, Room, Count); });
	if (Listed != Ids)
	{
		Ids.swap(Listed);
		Rows.Reset();
		for (int32 Row = 0; Row < Num(); ++Row)
		{
			Rows.Add(static_cast<int64>(Ids[Row]), Row);
		}
	}
}

void FPhalanxFrame::Compare(int32 Row, const FPhalanxFrame& Previous)
{
	const PhxAgentState& State = States[Row];
	FHistory& History = Histories[Row];
	History = FHistory{State.yaw, Number};
	const int32 Before = Previous.FindRow(State.id, Row);
	if (Before == INDEX_NONE || State.teleported != 0)
	{
		return;
	}

	History.YawBefore = Tick == Previous.Tick ? Previous.Histories[Before].YawBefore : Previous.States[Before].yaw;
	const bool bStill = Phalanx::IsSamePoint(State.position, State.previous_position) && History.YawBefore == State.yaw;
	if (bStill && Phalanx::LooksAlike(State, Previous.States[Before]) && IsHidden(Row) == Previous.IsHidden(Before))
	{
		History.ChangedInFrame = Previous.Histories[Before].ChangedInFrame;
	}
}

void FPhalanxFrame::HideWhatIsUnseen(PhxWorld* World, PhxTeam Team)
{
	Visibility.clear();
	if (Team == PHX_TEAM_ANY)
	{
		return;
	}
	Visibility.resize(Ids.size());
	phx_fog_read_agents(World, Team, Ids.data(), Ids.size(), Visibility.data());

	std::erase_if(Projectiles, [World, Team](const PhxProjectile& Projectile)
	{
		const PhxVec2 Point{Projectile.position.x, Projectile.position.y};
		PhxVisibility Answer = PHX_VISIBILITY_VISIBLE;
		if (Projectile.team != Team)
		{
			phx_fog_read_points(World, Team, &Point, 1, &Answer);
		}
		return Answer != PHX_VISIBILITY_VISIBLE;
	});
}

void FPhalanxFrame::ReadFog(PhxWorld* World, const FPhalanxView& View)
{
	if (View.FogColumns == 0)
	{
		FogCells.clear();
		return;
	}

	// Without fog, the default cell size stays.
	PhxFogDef Def = phx::defaults(phx_fog_def_init);
	phx_fog_read_def(World, &Def, sizeof(Def));
	FogCellSize = Def.cell_size;
	const auto FirstEdge = [this](float Center, int32 Cells) { return FMath::FloorToFloat(Center / FogCellSize - 0.5f * static_cast<float>(Cells - 1)) * FogCellSize; };
	FogCorner = {FirstEdge(View.FogCenter.x, View.FogColumns), FirstEdge(View.FogCenter.y, View.FogRows)};

	const size_t Size = static_cast<size_t>(View.FogColumns) * View.FogRows;
	const PhxVec2 InFirstCell{FogCorner.x + FogCellSize / 2.f, FogCorner.y + FogCellSize / 2.f};
	if (View.Team == PHX_TEAM_ANY)
	{
		FogCells.assign(Size, PHX_VISIBILITY_VISIBLE);
	}
	else if (phx::read_fog(World, View.Team, InFirstCell, View.FogColumns, View.FogRows, FogCells) < 0)
	{
		// The rectangle reaches past the simulation's coordinates.
		FogCells.assign(Size, PHX_VISIBILITY_HIDDEN);
	}
}

int32 FPhalanxFrame::FindRow(PhxAgentId Id, int32 Guess) const
{
	if (Guess >= 0 && Guess < Num() && Ids[Guess] == Id)
	{
		return Guess;
	}
	const int32* Row = Rows.Find(static_cast<int64>(Id));
	return Row ? *Row : INDEX_NONE;
}

FTransform FPhalanxFrame::Interpolate(int32 Row, float Alpha, const phx::Point& Origin) const
{
	const PhxAgentState& State = States[Row];
	phx::YawHistory Yaw{Histories[Row].YawBefore, State.yaw, Tick};
	const FRotator Rotation(0.0, phx::interpolate_yaw(Yaw, State, Tick, Alpha), 0.0);
	return FTransform(Rotation, Phalanx::ToVector(phx::interpolate(State, Alpha, Origin)));
}
