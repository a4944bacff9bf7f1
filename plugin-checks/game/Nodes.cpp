// Async nodes, orders and queries.
#include "Components/LineBatchComponent.h"
#include "Game.h"
#include "GameFramework/PlayerController.h"

GAME_CHECK(AFormationNodeDrawsThenBroadcastsThenEnds)
{
	const FGame Game;
	const FAgents Army = Game.Spawn(13, At(0, 0));
	FPhalanxCircleShape Ring;
	Ring.InnerRadius = 600;
	FPhalanxVisualization Style;
	Style.bDrawAssignments = true;
	UPhalanxFormationAction* Action = UPhalanxFormationAction::GenerateCircularFormation(Game.World, Army, At(2000, 0), Ring, Style, EPhalanxAssignmentMode::ReformTheLine, 5);
	Action->OnCompleted.StandInBind([&](const FAgents&, const TArray<FVector>&) { check(Game.World->StandInBatcher->BatchedLines.Num() == 12); });
	UPhalanxAgentLibrary::RemoveAgents(Game.World, {Army[0]});
	const int64 Before = Game.Hash();
	FFormationOutcome Outcome;
	Outcome.Watch(Game, Action);
	check(Game.Hash() != Before);
	Game.Run(10);
	check(Outcome.Completions == 1 && Outcome.Tick == 5 && Outcome.Agents.Num() == 12 && Outcome.Agents[0] == Army[1] && !Action->IsRegistered());
	for (const FVector& Slot : Outcome.Slots)
	{
		check(std::abs(FVector::Dist(Slot, At(2000, 0)) - 600) < 1);
	}
	Action->BeginDestroy();

	// With no ticks to wait for, it needs no steps.
	FFormationOutcome Kept;
	Kept.Watch(Game, UPhalanxFormationAction::GenerateGridFormation(Game.World, Outcome.Agents, At(0, 5000), {}, {}, EPhalanxAssignmentMode::KeepFormation, 0));
	while (Kept.Completions + Kept.Failures == 0)
	{
		Game.Frame(0);
	}
	check(Kept.Tick == 10 && FVector::Dist(Kept.Slots[1] - Kept.Slots[0], Game.State(Army[2]).Location - Game.State(Army[1]).Location) < 0.1);
}

GAME_CHECK(AFormationTakesOwnSlotsALineAndRanks)
{
	const FGame Game;
	const FAgents Pair = Game.Spawn(2, At(0, 0));
	const auto SlotsOf = [&](UPhalanxFormationAction* Action)
	{
		FFormationOutcome Outcome;
		Outcome.Watch(Game, Action);
		check(Game.RunUntil([&] { return Outcome.Completions == 1; }) && Action->SlotRows.Num() == 2 && !Action->bGrew);
		return Outcome.Slots;
	};

	// The lower rank stands in front, whoever has it.
	for (const int32 Leader : {0, 1})
	{
		FPhalanxCustomShape File;
		File.Slots = {FVector(300, 0, 0), FVector(-300, 0, 0)};
		File.Ranks = {1, 1};
		File.Ranks[Leader] = 0;
		const TArray<FVector> Slots = SlotsOf(UPhalanxFormationAction::GenerateCustomFormation(Game.World, Pair, At(2000, 0), File, {}));
		check(IsNear(Slots[Leader], At(2300, 0)) && IsNear(Slots[1 - Leader], At(1700, 0)));
	}

	const TArray<FVector> Slots = SlotsOf(UPhalanxFormationAction::GenerateLineFormation(Game.World, Pair, {At(1000, -900), At(1000, 900)}, {}, {}));
	check(Slots[0].X == Far.X + 1000 && Slots[1].X == Far.X + 1000 && FVector::Dist(Slots[0], Slots[1]) >= 900);
}

GAME_CHECK(SizesWidenAFormation)
{
	FPhalanxAgentSettings Rider;
	Rider.Avoidance = FVector2D(100, 40);
	const FGame Game;
	FFormationOutcome Outcome;
	Outcome.Watch(Game, UPhalanxFormationAction::GenerateGridFormation(Game.World, Game.Spawn(2, At(0, 0), Rider), At(0, 0), {}, {}, EPhalanxAssignmentMode::ReformTheLine, 2, EPhalanxBoundMode::FromAvoidance, 2));
	Game.Run(3);
	check(FVector::Dist(Outcome.Slots[0], Outcome.Slots[1]) >= 399);
}

GAME_CHECK(NodesRefuseFailAndCancel)
{
	FFormationOutcome Outcome;
	UPhalanxFormationAction* Orphan = nullptr;
	UPhalanxFormationAction* Late = nullptr;
	{
		const FGame Game;
		const FAgents Army = Game.Spawn(9, At(0, 0));
		check(!UPhalanxFormationAction::GenerateGridFormation(nullptr, Army, At(0, 0), {}, {}) && Complained(TEXT("outside")));
		check(!UPhalanxMoveAction::MoveAgentsTo(Game.World, {}, {At(0, 0)}, {}) && Complained(TEXT("no agents")));

		FPhalanxGridShape Tight;
		Tight.Region = FVector2D(120, 120);
		Tight.bMayGrow = false;
		UPhalanxFormationAction* Failing = UPhalanxFormationAction::GenerateGridFormation(Game.World, Army, At(0, 0), Tight, {});
		Outcome.Watch(Game, Failing);
		check(Outcome.Failures == 1 && Complained(TEXT("phx_formation_request")) && !Failing->IsRegistered());

		UPhalanxFormationAction* Cancelled = UPhalanxFormationAction::GenerateGridFormation(Game.World, Army, At(0, 0), {}, {});
		Outcome.Watch(Game, Cancelled);
		Cancelled->Cancel();
		Cancelled->Cancel();
		Game.Run(5);
		check(!Cancelled->IsActive() && !Cancelled->IsRegistered());

		Orphan = UPhalanxFormationAction::GenerateGridFormation(Game.World, Army, At(0, 0), {}, {});
		Late = UPhalanxFormationAction::GenerateGridFormation(Game.World, Army, At(0, 0), {}, {});
		Outcome.Watch(Game, Orphan);
	}
	Orphan->BeginDestroy();
	Late->Activate();
	check(Outcome.Completions == 0 && Outcome.Failures == 1 && !Orphan->IsRegistered() && !Late->IsActive());
}

GAME_CHECK(AFormationNodeOutlastsARestore)
{
	const FGame Game;
	const FAgents Army = Game.Spawn(MakeConfig(), 9, At(0, 0));
	TArray<uint8> Snapshot;
	UPhalanxLockstepLibrary::SaveSnapshot(Game.World, Snapshot);
	FFormationOutcome Outcome;
	Outcome.Watch(Game, UPhalanxFormationAction::GenerateTriangleFormation(Game.World, Army, At(900, 0), {}, {}));
	UPhalanxAgentLibrary::RemoveAgents(Game.World, Army);
	Game.Run(2);
	check(UPhalanxLockstepLibrary::RestoreSnapshot(Game.World, Snapshot));
	Game.Run(6);
	check(Outcome.Completions == 1 && Outcome.Agents == Army && Game.EntitiesMatch());
}

GAME_CHECK(AMoveNodeSortsItsAgents)
{
	const FGame Game;
	const FAgents Army = Game.Spawn(4, At(0, 0));
	UPhalanxOrderLibrary::MoveAgents(Game.World, Army, {At(-5000, 0)}, {});
	int32 Completions = 0;
	UPhalanxMoveAction* Action = UPhalanxMoveAction::MoveAgentsTo(Game.World, Army, {At(1500, 0)}, {});
	Action->OnCompleted.StandInBind([&](const FAgents& Arrived, const FAgents& Others) { Completions += Arrived == FAgents{Army[0], Army[3]} && Others == FAgents{Army[1], Army[2]} ? 1 : 100; });
	Action->Activate();
	Game.Run(5);
	UPhalanxOrderLibrary::HoldPosition(Game.World, {Army[1]});
	UPhalanxAgentLibrary::RemoveAgents(Game.World, {Army[2]});
	check(Game.RunUntil([&] { return !Action->IsActive(); }) && Completions == 1 && FVector::Dist(Game.State(Army[0]).Location, At(1500, 0)) < 300);
}

GAME_CHECK(OrdersAndSettingsReachTheAgent)
{
	const FGame Game;
	const FAgents One = Game.Spawn(1, At(0, 0));
	FPhalanxReturnSettings Return;
	Return.bEnable = true;
	int32 Returns = 0;
	Game.Subsystem->OnReturnFinished.StandInBind([&](const TArray<FPhalanxEvent>& Events) { Returns += Events.Num(); });
	check(UPhalanxOrderLibrary::TeleportAgents(Game.World, One, {At(500, 0)}) && UPhalanxAgentLibrary::SetReturnSettings(Game.World, One, Return));
	check(UPhalanxOrderLibrary::DisplaceAgents(Game.World, One, FVector(0, 800, 0)) && Game.RunUntil([&] { return Returns == 1; }));
	check(FVector::Dist(Game.State(One[0]).Location, At(500, 0)) < 110);

	FPhalanxAgentSettings Giant;
	Giant.Radius = 90;
	check(UPhalanxAgentLibrary::SetAgentSettings(Game.World, One, Giant) && Game.State(One[0]).Radius == 90 && Game.State(One[0]).UserValue == 77);
	check(UPhalanxOrderLibrary::Patrol(Game.World, One, {At(900, 900)}, {}) && Game.State(One[0]).Activity == EPhalanxActivity::Patrolling);
	check(UPhalanxAgentLibrary::SetAgentSpeed(Game.World, One, 100) && UPhalanxAgentLibrary::SetAgentsStopped(Game.World, One));
	Game.Run(30);
	check(Game.State(One[0]).Velocity == FVector::ZeroVector && UPhalanxOrderLibrary::StopAgents(Game.World, One));

	const FPhalanxAgent Quarry = Game.Spawn(1, At(2000, 0))[0];
	bool bInRange = true;
	check(UPhalanxOrderLibrary::ChaseAgent(Game.World, One, Quarry) && UPhalanxQueryLibrary::GetChaseTarget(Game.World, One[0], bInRange) == Quarry && !bInRange);
}

GAME_CHECK(OneSettingChangesAlone)
{
	const FGame Game;
	FPhalanxAgentSettings Archer = MakeSoldier(0);
	Archer.Weapons[0].Range = 900;
	Archer.ReturnToGoal.Timeout = 7;
	const FAgents Pair = {Game.Spawn(1, At(0, 0), Archer)[0], Game.Spawn(1, At(900, 0))[0]};
	const auto SettingsOf = [&](FPhalanxAgent Agent)
	{
		FPhalanxAgentSettings Settings;
		check(UPhalanxAgentLibrary::GetAgentSettings(Game.World, Agent, Settings));
		return Settings;
	};

	FPhalanxAgentSettings Slow;
	Slow.Speed = 50;
	Slow.Radius = 99;
	check(UPhalanxAgentLibrary::ChangeAgentSettings(Game.World, Pair, Slow, {EPhalanxSetting::Speed}));
	for (const EPhalanxAgentFlag Flag : {EPhalanxAgentFlag::Flying, EPhalanxAgentFlag::LockZ, EPhalanxAgentFlag::ReturnToGoal, EPhalanxAgentFlag::DisableReturnOnTimeout})
	{
		check(UPhalanxAgentLibrary::SetAgentFlag(Game.World, Pair, Flag));
	}
	check(UPhalanxAgentLibrary::SetAgentFlag(Game.World, {Pair[1]}, EPhalanxAgentFlag::Movable, false));

	const FPhalanxAgentSettings First = SettingsOf(Pair[0]);
	check(First.Speed == 50 && First.Radius == 40 && First.Health == 100 && First.Weapons[0].Range == 900 && First.bFlying && First.bLockZ && First.bMovable);
	check(First.ReturnToGoal.bEnable && !First.ReturnToGoal.bCheckGoalSpace && First.ReturnToGoal.bDisableOnTimeout && First.ReturnToGoal.Timeout == 7);
	check(!SettingsOf(Pair[1]).bMovable && SettingsOf(Pair[1]).ReturnToGoal.bEnable && SettingsOf(Pair[1]).ReturnToGoal.Timeout == 0);

	Game.Run(2);
	check(UPhalanxOrderLibrary::DisplaceAgents(Game.World, {Pair[0]}, FVector(0, 800, 0)));
	Game.Run(10);
	const FPhalanxReturnState Return = UPhalanxAgentLibrary::GetReturnStates(Game.World, Pair)[0];
	check(Return.Agent == Pair[0] && Return.bEnabled && Return.Phase == EPhalanxReturnPhase::Walking && Return.Timer > 0);
	check(!UPhalanxAgentLibrary::GetAgentSettings(Game.World, {}, Slow));
}

GAME_CHECK(EachAgentCanHaveItsOwnUserValue)
{
	const FGame Game;
	FAgents Agents;
	check(UPhalanxAgentLibrary::SpawnAgentsWithValues(Game.World, {}, {At(0, 0), At(900, 0)}, FVector::ZeroVector, {5, -6}, Agents) && Game.State(Agents[1]).UserValue == -6);
	check(!UPhalanxAgentLibrary::SpawnAgentsWithValues(Game.World, {}, {At(0, 0)}, FVector::ZeroVector, {5, 6}, Agents) && Complained(TEXT("2 user values, but 1")) && Agents.IsEmpty());
}

GAME_CHECK(QueriesFindAgents)
{
	const FGame Game;
	FPhalanxAgentSettings Enemy;
	Enemy.Team = 1;
	const FAgents Ours = Game.Spawn(1, At(0, 0));
	const FAgents Theirs = Game.Spawn(1, At(400, 400), Enemy);
	FPhalanxFilter Hostiles;
	Hostiles.Observer = Ours[0];
	Hostiles.Affiliation = FPhalanxAffiliation(false);
	check(UPhalanxQueryLibrary::FindAgentsInCircle(Game.World, At(0, 0), 100, {}) == Ours && UPhalanxQueryLibrary::FindNearestAgents(Game.World, At(0, 0), Hostiles, 5) == Theirs);
	check(UPhalanxQueryLibrary::FindAgentsInPolygon(Game.World, {At(300, 300), At(900, 300), At(300, 900)}, {}) == Theirs);
	check(UPhalanxQueryLibrary::FindAgentsInBox(Game.World, At(300, 300), At(500, 500), {}) == Theirs);
	FPhalanxAgent Hit;
	FVector Where = FVector::ZeroVector;
	check(UPhalanxQueryLibrary::TraceForAgent(Game.World, At(0, 0, 500), At(0, 0), {}, Hit, Where) && Hit == Ours[0] && FVector::Dist(Where, At(0, 0, 80)) < 1);

	APlayerController* Player = NewObject<APlayerController>(Game.World);
	Player->StandInTransform.SetLocation(At(0, 0, 2040));
	check(UPhalanxQueryLibrary::FindAgentsInScreenRectangle(Player, FVector2D(210, 190), FVector2D(190, 210), {}) == Theirs);
	check(UPhalanxQueryLibrary::FindAgentsInScreenRectangle(Player, FVector2D(-10, -10), FVector2D(190, 190), {}) == Ours);
	check(UPhalanxQueryLibrary::FindAgentsInScreenRectangle(Player, FVector2D(90, 90), FVector2D(90, 90), {}).IsEmpty());
}
