// Attitudes, the bridges to Unreal's teams, pawns and stimuli.
#include "AIController.h"
#include "Game.h"
#include "GameFramework/Pawn.h"
#include "PhalanxAttitudeSolver.h"
#include "PhalanxPawnComponent.h"
#include "PhalanxPerceptionLibrary.h"

class UPeacefulSolver : public UPhalanxAttitudeSolver
{
	EPhalanxAttitude GetAttitude_Implementation(int32 FromTeam, int32 ToTeam) const override { return FromTeam < ToTeam ? EPhalanxAttitude::Neutral : EPhalanxAttitude::Friendly; }
};

class ATeamPawn : public APawn, public IGenericTeamAgentInterface
{
	void SetGenericTeamId(const FGenericTeamId& TeamID) override { Team = TeamID; }
	FGenericTeamId GetGenericTeamId() const override { return Team; }
	FGenericTeamId Team;
};

/** It hates one actor, whatever the teams say. */
class AVengefulController : public AAIController
{
public:
	ETeamAttitude::Type GetTeamAttitudeTowards(const AActor& Other) const override { return &Other == Hated ? ETeamAttitude::Hostile : AAIController::GetTeamAttitudeTowards(Other); }
	const AActor* Hated = nullptr;
};

class UParanoidSolver : public UPhalanxAgentAttitudeSolver
{
	EPhalanxAttitude GetAttitudeOfAgent_Implementation(FPhalanxAgent Observer, int32 ToTeam) const override { return EPhalanxAttitude::Hostile; }
};

/** A pawn of team 0, in play. */
static UPhalanxPawnComponent* AddPawn(const FGame& Game, const FVector& Location, AController* Controller)
{
	ATeamPawn* Pawn = NewObject<ATeamPawn>(Game.World);
	Pawn->Controller = Controller;
	Pawn->StandInTransform.SetLocation(Location);
	check(UPhalanxTeamLibrary::SetActorTeam(Pawn, 0) && UPhalanxTeamLibrary::SetActorTeam(Controller, 0) && UPhalanxTeamLibrary::GetActorTeam(Pawn) == 0);
	UPhalanxPawnComponent* Component = NewObject<UPhalanxPawnComponent>(Pawn);
	static_cast<UActorComponent*>(Component)->BeginPlay();
	return Component;
}

GAME_CHECK(AnOverrideOfAPawnsAttitudeBecomesAGrudge)
{
	const FGame Game;
	AVengefulController* Controller = NewObject<AVengefulController>(Game.World);
	const UPhalanxPawnComponent* Avenger = AddPawn(Game, At(0, 0, 88), Controller);
	const UPhalanxPawnComponent* Traitor = AddPawn(Game, At(500, 0, 88), NewObject<AAIController>(Game.World));
	const auto Regards = [&](const UPhalanxPawnComponent* From, const UPhalanxPawnComponent* To) { return UPhalanxTeamLibrary::GetAgentAttitude(Game.World, From->GetAgent(), To->GetAgent()); };
	Controller->Hated = Traitor->GetOwner();
	Game.Run(10);
	check(Regards(Avenger, Traitor) == EPhalanxAttitude::Hostile && Regards(Traitor, Avenger) == EPhalanxAttitude::Friendly);
	Controller->Hated = nullptr;
	Game.Run(10);
	check(Regards(Avenger, Traitor) == EPhalanxAttitude::Friendly);
}

GAME_CHECK(APawnKeepsTheSolverThatTheGameGaveItsAgent)
{
	const FGame Game;
	const FPhalanxAgent Friend = Game.Spawn(1, At(900, 0))[0];
	AController* Controller = NewObject<AAIController>(Game.World);
	const UPhalanxPawnComponent* Pawn = AddPawn(Game, At(0, 0, 88), Controller);
	Game.Run(1);
	const auto Regard = [&] { return UPhalanxTeamLibrary::GetAgentAttitude(Game.World, Pawn->GetAgent(), Friend); };
	check(UPhalanxTeamLibrary::SetAgentAttitudeSolver(Game.World, {Pawn->GetAgent()}, NewObject<UParanoidSolver>()));

	// A controller of another team makes the component want a solver of its own.
	check(UPhalanxTeamLibrary::SetActorTeam(Controller, 1) && UPhalanxTeamLibrary::SetTeamAttitude(Game.World, 1, 0, EPhalanxAttitude::Neutral));
	Game.Run(2);
	check(Regard() == EPhalanxAttitude::Hostile && UPhalanxTeamLibrary::SetAgentAttitudeSolver(Game.World, {Pawn->GetAgent()}, nullptr));
	Game.Run(2);
	check(Regard() == EPhalanxAttitude::Neutral);
}

GAME_CHECK(AttitudesFlowOneWayAtATime)
{
	const FGame Game;
	const auto Between = [&](int32 From, int32 To) { return UPhalanxTeamLibrary::GetTeamAttitude(Game.World, From, To); };
	FGenericTeamId::SetAttitudeSolver([](FGenericTeamId, FGenericTeamId) { return ETeamAttitude::Neutral; });
	check(UPhalanxTeamLibrary::SetTeamBridge(Game.World, EPhalanxTeamBridge::FromUnreal) && Between(1, 2) == EPhalanxAttitude::Neutral);
	FGenericTeamId::SetAttitudeSolver([](FGenericTeamId, FGenericTeamId) { return ETeamAttitude::Friendly; });
	check(UPhalanxTeamLibrary::InvalidateAttitudes(Game.World) && Between(1, 2) == EPhalanxAttitude::Friendly);

	check(UPhalanxTeamLibrary::SetTeamBridge(Game.World, EPhalanxTeamBridge::ToUnreal) && FGenericTeamId::GetAttitude(1, 2) == ETeamAttitude::Hostile);
	check(UPhalanxTeamLibrary::SetAttitudeSolver(Game.World, NewObject<UPeacefulSolver>(), {1, 2}) && Between(2, 1) == EPhalanxAttitude::Friendly && Between(1, 3) == EPhalanxAttitude::Hostile);
	check(FGenericTeamId::GetAttitude(1, 2) == ETeamAttitude::Neutral && UPhalanxTeamLibrary::SetTeamAttitude(Game.World, 7, 7, EPhalanxAttitude::Hostile));
	Game.Run(1);
	check(FGenericTeamId::GetAttitude(7, 7) == ETeamAttitude::Hostile);
	{
		// A second editor world takes the one solver, and hands it back when it ends.
		GetMutableDefault<UPhalanxSettings>()->TeamBridge = EPhalanxTeamBridge::ToUnreal;
		const FGame Other;
		check(FGenericTeamId::GetAttitude(7, 7) == ETeamAttitude::Friendly);
	}
	Game.Run(1);
	check(FGenericTeamId::GetAttitude(7, 7) == ETeamAttitude::Hostile);
	check(UPhalanxTeamLibrary::SetTeamBridge(Game.World, EPhalanxTeamBridge::Off) && FGenericTeamId::GetAttitude(7, 7) == ETeamAttitude::Friendly);
	check(UPhalanxTeamLibrary::ClearTeamAttitude(Game.World, 7, 7) && Between(7, 7) == EPhalanxAttitude::Friendly);
	check(!UPhalanxTeamLibrary::SetAttitudeSolver(Game.World, nullptr, {300}) && Complained(TEXT("300")) && Between(1, 2) == EPhalanxAttitude::Neutral);
}

GAME_CHECK(APawnIsJudgedByItsTeamAndJudgesByItsControllers)
{
	const FGame Game;
	const FAgents Soldier = Game.Spawn(1, At(0, 0));
	ATeamPawn* Pawn = NewObject<ATeamPawn>(Game.World);
	Pawn->Controller = NewObject<AAIController>(Game.World);
	Pawn->StandInTransform.SetLocation(At(500, 0, 88));
	check(UPhalanxTeamLibrary::SetActorTeam(Pawn, 0) && UPhalanxTeamLibrary::SetActorTeam(Pawn->Controller, 1));
	check(!UPhalanxTeamLibrary::SetActorTeam(NewObject<APawn>(), 1) && Complained(TEXT("IGenericTeamAgentInterface")));
	UPhalanxPawnComponent* Component = NewObject<UPhalanxPawnComponent>(Pawn);
	static_cast<UActorComponent*>(Component)->BeginPlay();
	Game.Run(1);
	const FPhalanxAgent Spy = Component->GetAgent();
	const auto Regards = [&](FPhalanxAgent From, FPhalanxAgent To) { return UPhalanxTeamLibrary::GetAgentAttitude(Game.World, From, To); };
	check(Regards(Soldier[0], Spy) == EPhalanxAttitude::Friendly && Regards(Spy, Soldier[0]) == EPhalanxAttitude::Hostile);

	UPhalanxTeamLibrary::SetTeamAttitude(Game.World, 1, 0, EPhalanxAttitude::Neutral);
	UPhalanxTeamLibrary::SetActorTeam(Pawn, 2);
	Pawn->StandInTransform.SetLocation(At(520, 0, 88));
	Game.Run(1);
	check(Regards(Soldier[0], Spy) == EPhalanxAttitude::Hostile && Regards(Spy, Soldier[0]) == EPhalanxAttitude::Neutral && Game.State(Spy).Location == At(520, 0));
	check(UPhalanxTeamLibrary::SetGrudge(Game.World, Soldier, Spy, EPhalanxAttitude::Neutral) && Regards(Soldier[0], Spy) == EPhalanxAttitude::Neutral);
	check(UPhalanxTeamLibrary::ClearGrudge(Game.World, Soldier, Spy) && UPhalanxTeamLibrary::SetAgentTeam(Game.World, Soldier, 2) && Regards(Soldier[0], Spy) == EPhalanxAttitude::Friendly);

	TArray<uint8> Snapshot;
	check(UPhalanxLockstepLibrary::SaveSnapshot(Game.World, Snapshot) && UPhalanxLockstepLibrary::RestoreSnapshot(Game.World, Snapshot));
	Game.Run(2);
	check(Component->GetAgent() == Spy && Game.All().Num() == 2);
	static_cast<UActorComponent*>(Component)->EndPlay(EEndPlayReason::Destroyed);
	Game.Run(2);
	check(Game.All() == Soldier);
}

GAME_CHECK(StimuliBecomeEventsAndMemories)
{
	FPhalanxAgentSettings Guard;
	Guard.Senses.bHearing = true;
	Guard.Senses.CustomSenses = 1 << 3;
	const FGame Game;
	const FPhalanxAgent Listener = Game.Spawn(1, At(0, 0), Guard)[0];
	TArray<FPhalanxEvent> Sensed;
	Game.Subsystem->OnSensed.StandInBind([&](const TArray<FPhalanxEvent>& Events) { Sensed = Events; });
	check(UPhalanxPerceptionLibrary::ReportNoise(Game.World, At(900, 0), {}, 1, 0, 5) && UPhalanxPerceptionLibrary::ReportCustomStimulus(Game.World, 3, At(0, 500), {}));
	check(!UPhalanxPerceptionLibrary::ReportCustomStimulus(Game.World, 24, At(0, 0), {}) && Complained(TEXT("0 to 23")));
	Game.Run(1);
	check(Sensed.Num() == 2 && Sensed[0].Sense == EPhalanxSense::Hearing && Sensed[1].Sense == EPhalanxSense::Custom && Sensed[1].Value == 3);
	const TArray<FPhalanxMemory> Memories = UPhalanxPerceptionLibrary::GetMemories(Game.World, Listener);
	check(std::any_of(Memories.begin(), Memories.end(), [](const FPhalanxMemory& Memory) { return Memory.Tag == 5 && Memory.Location == At(900, 0); }));

	FPhalanxAgentSettings Thief;
	Thief.Team = 1;
	const FAgents Silent = Game.Spawn(1, At(300, 0), Thief);
	Sensed.Reset();
	check(UPhalanxPerceptionLibrary::SetStimulusSource(Game.World, Silent, EPhalanxSense::Hearing, false) && UPhalanxPerceptionLibrary::ReportNoise(Game.World, At(300, 0), Silent[0]));
	Game.Run(1);
	check(Sensed.IsEmpty());
}
