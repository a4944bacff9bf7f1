// The step off the game thread.
#include "Game.h"
#include "PhalanxFragments.h"
#include "PhalanxMarchAction.h"
#include "StandIn.h"

/** A fight with orders from input, Mass, async nodes and rules. Gives the hash in each logic frame. */
static std::vector<int64> HashesOfAFight(bool bOnTask)
{
	GetMutableDefault<UPhalanxSettings>()->bStepOffGameThread = bOnTask;
	static const UMassEntityConfigAsset* Config = MakeConfig(MakeSoldier(0), MakeLook());
	const FGame Game;
	const FAgents Blue = Game.Spawn(Config, 16, At(-1000, 0), 0);
	const FAgents Red = Game.Spawn(Config, 16, At(1000, 0), 1);
	const FPhalanxAgent Scout = Game.Spawn(Config, 1, At(0, 9000))[0];

	FPhalanxSquad Squad;
	UPhalanxSquadLibrary::FormSquad(Game.World, Blue, {}, {}, Squad);
	UPhalanxMarchAction* March = UPhalanxMarchAction::MarchSquadsTo(Game.World, {Squad}, {At(-600, 0)}, {});
	March->OnCompleted.StandInBind([&](const TArray<FPhalanxSquad>& Arrived, const TArray<FPhalanxSquad>&) { UPhalanxSquadLibrary::AttackWithSquads(Game.World, Arrived, Red[0]); });
	March->Activate();
	UPhalanxFormationAction* Form = UPhalanxFormationAction::GenerateCircularFormation(Game.World, Red, At(500, 0), {}, {});
	Form->OnCompleted.StandInBind([&](const FAgents& Agents, const TArray<FVector>& Slots) { UPhalanxOrderLibrary::MoveAgents(Game.World, Agents, Slots, {}); });
	Form->Activate();

	std::vector<int64> Hashes;
	Game.Subsystem->OnSimulationTick.StandInBind([&](int32) { Hashes.push_back(Game.Hash()); });
	Game.Subsystem->OnDamaged.StandInBind([&](const TArray<FPhalanxEvent>& Events) { UPhalanxCombatLibrary::HealAgents(Game.World, {Events[0].Agent}, 1, {}); });
	const auto RunTo = [&](int32 Tick)
	{
		while (Game.Tick() < Tick)
		{
			Game.Frame(Game.Subsystem->IsStalled() ? 0 : FGame::FrameTime);
		}
	};
	RunTo(40);
	Game.Mass->GetFragmentDataChecked<FPhalanxChangesFragment>(Game.Entity(Scout)).MoveTo(At(0, 7000));
	RunTo(80);
	UPhalanxCombatLibrary::DamageAgents(Game.World, Red, 50, {});
	RunTo(300);
	check(Game.All().Num() < 33 && Game.State(Scout).Location.Y < Far.Y + 8000);
	return Hashes;
}

GAME_CHECK(AStepOnATaskGivesTheSameHashes)
{
	const int32 Launched = StandIn::TasksLaunched;
	const std::vector<int64> OnGameThread = HashesOfAFight(false);
	check(StandIn::TasksLaunched == Launched && OnGameThread.size() == 300);
	for (const StandIn::ETasks Tasks : {StandIn::ETasks::AtOnce, StandIn::ETasks::Late})
	{
		StandIn::Tasks = Tasks;
		check(HashesOfAFight(true) == OnGameThread);
	}
	check(StandIn::TasksLaunched == Launched + 600);
}

GAME_CHECK(TheFrameGoesOnWhileTheStepRuns)
{
	GetMutableDefault<UPhalanxSettings>()->bStepOffGameThread = true;
	StandIn::Tasks = StandIn::ETasks::Late;
	const FGame Game;
	const FPhalanxLook Look = MakeLook();
	const FAgents Army = Game.Spawn(MakeConfig({}, Look), 20, At(0, 0));
	const FMassEntityHandle Entity = Game.Entity(Army[0]);
	UPhalanxOrderLibrary::MoveAgents(Game.World, Army, {At(9000, 0)}, {});
	Game.Run(20);

	// The step has not even begun, but Mass and the meshes move on.
	const int32 Waits = StandIn::TasksWaitedFor;
	const double Before[] = {Game.TransformOf(Entity).GetLocation().X, Game.Shown(Look.Body.Mesh)[0].Transform.GetLocation().X};
	Game.Mass->GetFragmentDataChecked<FPhalanxChangesFragment>(Entity).SetTeam(3);
	Game.Frame();
	check(Game.TransformOf(Entity).GetLocation().X > Before[0] && Game.Shown(Look.Body.Mesh)[0].Transform.GetLocation().X > Before[1]);
	check(UPhalanxQueryLibrary::GetAgentTransforms(Game.World, Army).Num() == 20 && Game.Tick() == 20 && StandIn::TasksWaitedFor == Waits);

	// A node waits, and then sees the step and what Mass asked for. So does the end of the world.
	check(Game.State(Army[0]).Team == 3 && StandIn::TasksWaitedFor == Waits + 1);
	Game.Run(1);
}
