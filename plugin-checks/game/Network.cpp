// Network mode: a listen server and its clients, joined by the network component.
#include "Engine/NetConnection.h"
#include "Game.h"
#include "GameFramework/Pawn.h"
#include "GameFramework/PlayerController.h"
#include "MassSpawnerSubsystem.h"
#include "PhalanxMarchAction.h"
#include "PhalanxNetworkComponent.h"
#include "PhalanxObstacleComponent.h"
#include "PhalanxPawnComponent.h"
#include "StandIn.h"

static UPhalanxNetworkComponent* AddPlayer(FGame& Game, bool bLocal)
{
	APlayerController* Player = NewObject<APlayerController>(Game.World);
	Player->bStandInLocal = bLocal;
	Player->StandInConnection = bLocal && Game.World->GetNetMode() != NM_Client ? nullptr : NewObject<UNetConnection>(Player);
	UPhalanxNetworkComponent* Component = NewObject<UPhalanxNetworkComponent>(Player);
	Game.Components.push_back(Component);
	return Component;
}

/** Gives the server's end of a client's connection. */
static UPhalanxNetworkComponent* Connect(FGame& Server, FGame& Client)
{
	UPhalanxNetworkComponent* OnServer = AddPlayer(Server, false);
	OnServer->StandInRemote = AddPlayer(Client, true);
	OnServer->StandInRemote->StandInRemote = OnServer;
	return OnServer;
}

static UNetConnection& ConnectionOf(const UActorComponent& Component)
{
	return *Component.GetOwner()->GetNetConnection();
}

/** Calls arrive every third frame, as far as the connection's rate has carried them. */
static void Play(const std::vector<const FGame*>& Games, int32 Frames, float Seconds = FGame::FrameTime)
{
	for (int32 Frame = 0; Frame < Frames; ++Frame)
	{
		for (const FGame* Game : Games)
		{
			Game->Frame(Seconds);
			for (UActorComponent* Component : Game->Components)
			{
				if (Component->StandInRemote != nullptr)
				{
					ConnectionOf(*Component).StandInTick(Seconds);
					Frame % 3 == 0 ? Component->StandInDeliver() : void();
				}
			}
		}
	}
}

static void PlayUntil(const std::vector<const FGame*>& Games, TFunctionRef<bool()> Condition)
{
	for (const double Deadline = FPlatformTime::Seconds() + 60; !Condition(); Play(Games, 3))
	{
		check(FPlatformTime::Seconds() < Deadline);
	}
}

static bool InStep(const FGame& Server, const FGame& Client)
{
	const int32 Tick = std::min(Server.Tick(), Client.Tick());
	int64 Hashes[2] = {};
	return UPhalanxLockstepLibrary::GetHashAtTick(Server.World, Tick, Hashes[0]) && UPhalanxLockstepLibrary::GetHashAtTick(Client.World, Tick, Hashes[1]) && Hashes[0] == Hashes[1];
}

GAME_CHECK(PlayersJoinCommandAndLeave)
{
	UMassEntityConfigAsset* Config = MakeConfig();
	GetMutableDefault<UPhalanxSettings>()->EntityConfigs.Add(Config);
	FGame Server(NM_ListenServer);
	FGame Client(NM_Client);
	const FAgents Army = Server.Spawn(Config, 30, At(0, 0));
	Server.Frame(1);
	check(Server.Tick() == 0 && Army.Num() == 30);
	const UPhalanxNetworkComponent* Host = AddPlayer(Server, true);
	UPhalanxNetworkComponent* Guest = Connect(Server, Client);
	Play({&Server, &Client}, 30);
	check(Host->GetPeer() == 0 && Guest->GetPeer() == 1 && Client.All() == Server.All() && Client.EntitiesMatch());

	// A player's click: a formation that only this peer knows of, then a march that travels.
	FFormationOutcome Outcome;
	int32 Arrivals = 0;
	UPhalanxFormationAction* Action = UPhalanxFormationAction::GenerateGridFormation(Client.World, Army, At(1500, 0), {}, {});
	Action->OnCompleted.StandInBind([&](const FAgents& Agents, const TArray<FVector>& Slots)
	{
		UPhalanxMoveAction* March = UPhalanxMoveAction::MoveAgentsTo(Client.World, Agents, Slots, {});
		March->OnCompleted.StandInBind([&](const FAgents& Arrived, const FAgents&) { Arrivals = Client.Subsystem->IsInLogicFrame() ? Arrived.Num() : -1; });
		March->Activate();
	});
	const int32 Clicked = Client.Tick();
	Outcome.Watch(Client, Action);
	PlayUntil({&Server, &Client}, [&] { return Arrivals != 0; });
	check(Outcome.Tick == Clicked + 3 && Outcome.bInLogicFrame && Arrivals == 30 && InStep(Server, Client) && Server.State(Army[0]).Location.X > Far.X + 900);

	int32 Failures = 0;
	UPhalanxMoveAction* Lost = UPhalanxMoveAction::MoveAgentsTo(Client.World, Army, {At(0, 0), At(1, 1)}, {});
	Lost->OnFailed.StandInBind([&](const FAgents&, const FAgents&) { ++Failures; });
	Lost->Activate();
	Play({&Server, &Client}, 40);
	check(Failures == 1 && std::exchange(StandIn::Complaints(), {}).size() == 3);

	// Even a request that is bound to fail waits for the logic frame.
	FPhalanxGridShape Aimless;
	Aimless.Direction = FVector::ZeroVector;
	Outcome.Watch(Client, UPhalanxFormationAction::GenerateGridFormation(Client.World, Army, At(0, 0), Aimless, {}));
	check(Outcome.Failures == 0);
	PlayUntil({&Server, &Client}, [&] { return Outcome.Failures == 1; });
	check(Complained(TEXT("direction")));

	// A spawn's ids come by event, and a late player gets everything by snapshot.
	FGame Late(NM_Client);
	UActorComponent* LateGuest = Connect(Server, Late);
	int32 Sender = -1;
	Server.Subsystem->OnSpawned.StandInBind([&](const TArray<FPhalanxEvent>& Events) { Sender = Events[0].Peer; });
	check(Client.Spawn(Config, 1500, At(0, 9000)).IsEmpty());
	PlayUntil({&Server, &Client, &Late}, [&] { return Late.All().Num() == 1530; });
	Play({&Server, &Client, &Late}, 60);
	check(Sender == 1 && Late.EntitiesMatch() && Server.EntitiesMatch() && InStep(Server, Late));

	// A silent player stalls the others without blocking them, until it is gone.
	Play({&Server, &Client}, 30);
	const int32 Stalled = Server.Tick();
	Play({&Server, &Client}, 6);
	check(Server.Subsystem->IsStalled() && Server.Tick() == Stalled);
	LateGuest->EndPlay(EEndPlayReason::Destroyed);
	Server.Components.pop_back();
	Play({&Server, &Client}, 12);
	check(Server.Tick() > Stalled && InStep(Server, Client));
}

GAME_CHECK(ALateSnapshotIsPacedAndNobodyWaitsForIt)
{
	FGame Server(NM_ListenServer);
	FGame Late(NM_Client);
	const FAgents Army = Server.Spawn(2000, At(0, 0));
	AddPlayer(Server, true);
	Play({&Server}, 20);
	const UPhalanxNetworkComponent* Guest = Connect(Server, Late);
	UNetConnection* Connection = &ConnectionOf(*Guest);
	Connection->CurrentNetSpeed = 8000;

	// For 200 frames the game's own replication fills the connection, and then its rate lets a few chunks through.
	Connection->StandInQueuedBytes = 8000 * 200 * FGame::FrameTime;
	const int32 Before = Server.Tick();
	Play({&Server, &Late}, 199);
	check(Connection->StandInSentBytes < 1024);
	Play({&Server, &Late}, 65);
	check(Connection->StandInSentBytes > 4000 && Connection->StandInSentBytes < 9000);
	check(Guest->GetPeer() == 1 && Late.All().IsEmpty() && Server.Tick() == Before + 132);

	// An order that is given while catching up applies once the player has joined.
	Connection->CurrentNetSpeed = 100000;
	int32 Frames = 264;
	for (; Late.All().IsEmpty() && Frames < 1000; Frames += 3)
	{
		Play({&Server, &Late}, 3);
	}
	bool bArrived = false;
	UPhalanxMoveAction* March = UPhalanxMoveAction::MoveAgentsTo(Late.World, {Army[0]}, {Late.State(Army[0]).Location}, {});
	March->OnCompleted.StandInBind([&](const FAgents& Arrived, const FAgents&) { bArrived = Arrived.Num() == 1; });
	March->Activate();
	Play({&Server, &Late}, 6);
	check(!bArrived && Late.Tick() < Server.Tick() - 20);
	Play({&Server, &Late}, 120);
	check(bArrived && InStep(Server, Late) && Server.Tick() >= Before + (Frames + 126) / 2 - 1);
}

GAME_CHECK(TheFirstTickWaitsForThePlayersWhoWereThere)
{
	for (const float Seconds : {FGame::FrameTime, 1.F / 30})
	{
		FGame Server(NM_DedicatedServer);
		FGame Client(NM_Client);
		Server.Spawn(2000, At(0, 0));
		UPhalanxNetworkComponent* Guest = Connect(Server, Client);
		Guest->bAutoStart = false;
		ConnectionOf(*Guest).StandInQueuedBytes = 200000;
		Play({&Server, &Client}, 6, Seconds);
		check(Guest->StartMatch());
		Play({&Server, &Client}, 30, Seconds);
		check(Server.Tick() == 0);
		PlayUntil({&Server, &Client}, [&] { return Client.Tick() > 10; });
		check(Client.All().Num() == 2000 && InStep(Server, Client));
	}
}

GAME_CHECK(TheFirstTickWaitsForAPlayerWhoHasYetToAnswer)
{
	FGame Server(NM_ListenServer);
	FGame Client(NM_Client);
	UPhalanxNetworkComponent* Host = AddPlayer(Server, true);
	Connect(Server, Client);
	check(Host->StartMatch());
	Play({&Server}, 30, 1.F / 30);
	check(Server.Tick() == 0);

	int32 FirstTick = -1;
	Client.Subsystem->OnRestored.StandInBind([&] { FirstTick = Client.Tick(); });
	Play({&Server, &Client}, 30, 1.F / 30);
	check(FirstTick == 0 && Client.Tick() > 10 && InStep(Server, Client));
}

GAME_CHECK(ASilentPlayerHoldsTheFirstTickOnlyUntilItsTimeout)
{
	FGame Server(NM_DedicatedServer);
	FGame Client(NM_Client);
	Server.Frame(5);
	Connect(Server, Client)->StartTimeout = 1;
	Play({&Server}, 60);
	check(Server.Tick() == 0);
	Play({&Server}, 10);
	check(Server.Tick() > 0);
	Play({&Server, &Client}, 60);
	check(Client.Tick() > 10 && InStep(Server, Client));
}

GAME_CHECK(SoDoesOneWhoAnswersAndThenFallsSilent)
{
	FGame Server(NM_DedicatedServer);
	FGame Client(NM_Client);
	UPhalanxNetworkComponent* Guest = Connect(Server, Client);
	Guest->StartTimeout = 1;
	Play({&Client}, 4);
	Play({&Server}, 50);
	check(Guest->GetPeer() > 0 && Server.Tick() == 0);
	Play({&Server}, 20);
	check(Server.Tick() > 0);
	Play({&Server, &Client}, 60);
	check(Client.Tick() > 10 && InStep(Server, Client));
}

GAME_CHECK(APlayerWhoLeavesNoLongerHoldsTheFirstTick)
{
	FGame Server(NM_DedicatedServer);
	FGame Client(NM_Client);
	UActorComponent* Guest = Connect(Server, Client);
	Play({&Server}, 10);
	check(Server.Tick() == 0);
	Guest->EndPlay(EEndPlayReason::Destroyed);
	Server.Components.pop_back();
	Play({&Server}, 2);
	check(Server.Tick() > 0);
}

GAME_CHECK(RulesRunOnEveryPeerAndADesyncHeals)
{
	FGame Server(NM_DedicatedServer);
	FGame Client(NM_Client);
	const FAgents Army = Server.Spawn(9, At(0, 0));
	UPhalanxNetworkComponent* Guest = Connect(Server, Client);
	Play({&Server, &Client}, 12);

	FFormationOutcome Outcomes[2];
	const int32 RuleTick = Server.Tick() + 10;
	for (const FGame* Game : {&Server, &Client})
	{
		Game->Subsystem->OnSimulationTick.StandInBind([&, Game](int32 Tick)
		{
			if (Tick == RuleTick)
			{
				UPhalanxFormationAction* Action = UPhalanxFormationAction::GenerateTriangleFormation(Game->World, Army, At(900, 0), {}, {});
				Action->OnCompleted.StandInBind([Game](const FAgents& Agents, const TArray<FVector>& Slots)
				{
					check(UPhalanxOrderLibrary::MoveAgents(Game->World, Agents, Slots, {}) && Game->State(Agents[0]).Activity == EPhalanxActivity::Moving);
				});
				Outcomes[Game == &Server ? 0 : 1].Watch(*Game, Action);
			}
			if (Tick == RuleTick + 20)
			{
				UPhalanxLockstepLibrary::MixChecksum(Game->World, Game == &Server ? 1 : 2);
			}
		});
	}
	PlayUntil({&Server, &Client}, [&] { return Client.Tick() > RuleTick + 8; });
	check(Outcomes[0].Tick == RuleTick + 3 && Outcomes[1].Tick == RuleTick + 3 && InStep(Server, Client));

	// A node that waits through the resync still completes.
	int32 Differed = 0;
	int32 Restores = 0;
	FFormationOutcome Patient;
	Patient.Watch(Client, UPhalanxFormationAction::GenerateGridFormation(Client.World, Army, At(0, 0), {}, {}, EPhalanxAssignmentMode::ReformTheLine, 40));
	Guest->OnDesync.StandInBind([&](int32 Peer, int32 Tick) { Differed = Peer == 1 ? Tick : -1; });
	Client.Subsystem->OnRestored.StandInBind([&] { Restores += Patient.Completions == 0 ? 1 : 100; });
	PlayUntil({&Server, &Client}, [&] { return Patient.Completions > 0; });
	check(Differed > RuleTick + 20 && Differed < RuleTick + 26 && Restores == 1 && InStep(Server, Client) && Patient.Agents == Army);
	check(std::erase_if(StandIn::Complaints(), [](const FString& Line) { return Line.Contains(TEXT("differs")); }) > 0);
}

GAME_CHECK(InAMatchAgentsLeadAndTheServerSpeaksForTheLevel)
{
	UMassEntityConfigAsset* Config = MakeConfig();
	GetMutableDefault<UPhalanxSettings>()->EntityConfigs.Add(Config);
	FGame Server(NM_ListenServer);
	FGame Client(NM_Client);
	Connect(Server, Client);
	Play({&Server, &Client}, 12);

	for (const FGame* Game : {&Server, &Client})
	{
		Game->TransformOf(Game->SpawnEntities(Config, 1)[0]).SetLocation(At(500, 0));
		UPhalanxObstacleComponent* Wall = NewObject<UPhalanxObstacleComponent>(Game->World);
		Wall->SetWorldTransform(FTransform(FRotator::ZeroRotator, At(0, 0)));
		static_cast<UActorComponent*>(Wall)->BeginPlay();
	}
	Play({&Server, &Client}, 30);
	check(Client.All().Num() == 1 && Server.EntitiesMatch() && Client.EntitiesMatch() && !UPhalanxTerrainLibrary::IsGroundFree(Client.World, At(0, 0)));
	check(Client.State(Client.All()[0]).Location == At(500, 0));

	const FMassEntityHandle Doomed = Client.Entity(Client.All()[0]);
	Client.World->GetSubsystem<UMassSpawnerSubsystem>()->DestroyEntities(TConstArrayView<FMassEntityHandle>(&Doomed, 1));
	Play({&Server, &Client}, 30);
	check(Client.All().Num() == 1 && Client.EntitiesMatch());

	// One pawn stays, and one leaves while its spawn is under way.
	APawn* Pawn = NewObject<APawn>(Server.World);
	Pawn->StandInTransform.SetLocation(At(0, 700, 88));
	UPhalanxPawnComponent* Stays = NewObject<UPhalanxPawnComponent>(Pawn);
	UActorComponent* Leaves = NewObject<UPhalanxPawnComponent>(Pawn);
	static_cast<UActorComponent*>(Stays)->BeginPlay();
	Leaves->BeginPlay();
	Play({&Server, &Client}, 3);
	Leaves->EndPlay(EEndPlayReason::Destroyed);
	Pawn->StandInTransform.SetLocation(At(0, 750, 88));
	Play({&Server, &Client}, 60);
	check(Client.All().Num() == 2 && Client.State(Stays->GetAgent()).Location == At(0, 750) && InStep(Server, Client));
}

GAME_CHECK(SeamlessTravelStartsANewMatchWhoeverArrivesFirst)
{
	for (const bool bServerFirst : {true, false})
	{
		FGame Old[2] = {FGame(NM_ListenServer), FGame(NM_Client)};
		FGame New[2] = {FGame(NM_ListenServer), FGame(NM_Client)};
		Connect(Old[0], Old[1]);
		std::vector<const FGame*> Playing{&Old[0], &Old[1]};
		New[0].Spawn(5, At(0, 0));
		for (const int32 Side : {bServerFirst ? 0 : 1, bServerFirst ? 1 : 0})
		{
			Play(Playing, 20);
			New[Side].World->StandInMap = TEXT("Hills");
			New[Side].Components = Old[Side].Components;
			New[Side].Components[0]->GetOwner()->StandInOuter = New[Side].World;
			Playing[Side] = &New[Side];
		}
		Play(Playing, 40);
		check(New[1].All().Num() == 5 && New[1].Tick() > 10 && InStep(New[0], New[1]));
	}
}

GAME_CHECK(PacketsWorkWithATransportOfTheGamesOwn)
{
	const FGame Game(NM_ListenServer);
	TArray<uint8> Packet;
	check(UPhalanxLockstepLibrary::SetPeerPresent(Game.World, 0, 3) && UPhalanxLockstepLibrary::StartRecording(Game.World, TEXT("match.replay")));
	check(UPhalanxLockstepLibrary::BeginPacket(Game.World) && Game.Spawn(2, At(0, 0)).IsEmpty() && UPhalanxLockstepLibrary::EndPacket(Game.World, 0, 3, 0, Packet));
	check(UPhalanxLockstepLibrary::SubmitPacket(Game.World, Packet) && UPhalanxLockstepLibrary::CloseTick(Game.World, 0, 3, 1));
	Game.Frame(1);
	check(Game.Tick() == 1 && Game.All().Num() == 2 && UPhalanxLockstepLibrary::StopRecording(Game.World));
	check(!UPhalanxOrderLibrary::StopAgents(Game.World, Game.All()) && Complained(TEXT("this peer alone")));
	check(UPhalanxLockstepLibrary::BeginPacket(Game.World) && !UPhalanxLockstepLibrary::SendPacket(Game.World) && Complained(TEXT("No match")));
	Game.Frame();
	check(Complained(TEXT("dropped")));
}

GAME_CHECK(APacketCanBeVettedOrCancelled)
{
	const FGame Game(NM_ListenServer);
	const FAgents Army = Game.Spawn(2, At(0, 0));
	check(UPhalanxLockstepLibrary::BeginPacket(Game.World) && UPhalanxAgentLibrary::KillAgents(Game.World, Army) && UPhalanxLockstepLibrary::CancelPacket(Game.World));

	TArray<uint8> Packet;
	check(UPhalanxLockstepLibrary::BeginPacket(Game.World) && UPhalanxOrderLibrary::HoldPosition(Game.World, Army) && UPhalanxLockstepLibrary::EndPacket(Game.World, 9, 3, 0, Packet));
	int32 Tick = 0;
	int32 Peer = 0;
	TArray<EPhalanxCommandKind> Commands;
	check(UPhalanxLockstepLibrary::DescribePacket(Game.World, Packet, Tick, Peer, Commands) && Tick == 9 && Peer == 3);
	check(Commands == TArray<EPhalanxCommandKind>{EPhalanxCommandKind::Hold});
	Packet.Pop();
	check(!UPhalanxLockstepLibrary::DescribePacket(Game.World, Packet, Tick, Peer, Commands) && Complained(TEXT("packet")) && Commands.IsEmpty());
}

GAME_CHECK(AForbiddenCommandDropsItsPlayer)
{
	FGame Server(NM_DedicatedServer);
	FGame Client(NM_Client);
	const FAgents Army = Server.Spawn(2, At(0, 0));
	const UPhalanxNetworkComponent* Guest = Connect(Server, Client);
	check(UPhalanxLockstepLibrary::ForbidCommands(Server.World, {EPhalanxCommandKind::Kill}));
	Play({&Server, &Client}, 30);
	check(Guest->GetPeer() == 1 && UPhalanxAgentLibrary::KillAgents(Client.World, Army));
	Play({&Server, &Client}, 30);
	check(Guest->GetPeer() == -1 && Server.All() == Army && !std::exchange(StandIn::Complaints(), {}).empty());
}

GAME_CHECK(OnlyAllowedCommandsPass)
{
	FGame Server(NM_DedicatedServer);
	FGame Client(NM_Client);
	const FAgents Army = Server.Spawn(2, At(0, 0));
	const UPhalanxNetworkComponent* Guest = Connect(Server, Client);
	check(UPhalanxLockstepLibrary::AllowOnlyCommands(Server.World, {EPhalanxCommandKind::Remove}));
	Play({&Server, &Client}, 30);
	check(UPhalanxAgentLibrary::RemoveAgents(Client.World, {Army[0]}));
	Play({&Server, &Client}, 30);
	check(Guest->GetPeer() == 1 && Server.All().Num() == 1 && UPhalanxAgentLibrary::KillAgents(Client.World, Army));
	Play({&Server, &Client}, 30);
	check(Guest->GetPeer() == -1 && !std::exchange(StandIn::Complaints(), {}).empty());
}

GAME_CHECK(TheServerCanResyncAPlayer)
{
	FGame Server(NM_DedicatedServer);
	FGame Client(NM_Client);
	Server.Spawn(2, At(0, 0));
	UPhalanxNetworkComponent* Guest = Connect(Server, Client);
	Play({&Server, &Client}, 30);
	int32 Restores = 0;
	Client.Subsystem->OnRestored.StandInBind([&] { ++Restores; });
	Guest->Resync();
	Play({&Server, &Client}, 60);
	check(Restores == 1 && InStep(Server, Client));
}

GAME_CHECK(AHostDrivenEntitySendsOnePoseForEachTickInWhichItMoved)
{
	FPhalanxAgentSettings Hero;
	Hero.bHostDriven = true;
	UMassEntityConfigAsset* Config = MakeConfig(Hero);
	GetMutableDefault<UPhalanxSettings>()->EntityConfigs.Add(Config);
	FGame Server(NM_ListenServer);
	FGame Client(NM_Client);
	const FPhalanxAgent Agent = Server.Spawn(Config, 1, At(0, 0))[0];
	const UNetConnection& Connection = ConnectionOf(*Connect(Server, Client));
	Play({&Server, &Client}, 60);

	// Frames in which no time passes are as those of a stall.
	double X = 0;
	const auto BytesOf30Ticks = [&](int32 MovesInARound)
	{
		const int64 Before = Connection.StandInSentBytes;
		for (int32 Round = 0; Round < 10; ++Round)
		{
			for (int32 Move = 0; Move < MovesInARound; ++Move)
			{
				Server.TransformOf(Server.Entity(Agent)).SetLocation(At(++X, 0));
				Server.Frame(0);
			}
			Play({&Server, &Client}, 6);
		}
		return Connection.StandInSentBytes - Before;
	};
	const int64 AtRest = BytesOf30Ticks(0);
	const int64 Moving = BytesOf30Ticks(1);
	check(Moving > AtRest + 200 && BytesOf30Ticks(20) < Moving + 200);
	Play({&Server, &Client}, 30);
	check(Client.State(Agent).Location == At(X, 0) && IsNear(Client.TransformOf(Client.Entity(Agent)).GetLocation(), At(X, 0)));
}

GAME_CHECK(APeerThatStepsOnATaskStaysInStep)
{
	for (const bool bServerOnTask : {true, false})
	{
		GetMutableDefault<UPhalanxSettings>()->bStepOffGameThread = bServerOnTask;
		FGame Server(NM_ListenServer);
		GetMutableDefault<UPhalanxSettings>()->bStepOffGameThread = !bServerOnTask;
		FGame Client(NM_Client);
		StandIn::Tasks = StandIn::ETasks::Late;
		const FAgents Army = Server.Spawn(20, At(0, 0));
		AddPlayer(Server, true);
		Play({&Server}, 20);
		Connect(Server, Client);
		PlayUntil({&Server, &Client}, [&] { return Client.Tick() > 30; });

		FPhalanxSquad Squad;
		Client.Subsystem->OnSquadFormed.StandInBind([&](const TArray<FPhalanxEvent>& Events) { Squad = Events[0].Squad; });
		check(UPhalanxSquadLibrary::FormSquad(Client.World, Army, {}, {}, Squad) && !Squad.IsSet());
		PlayUntil({&Server, &Client}, [&] { return Squad.IsSet(); });
		bool bArrived = false;
		UPhalanxMarchAction* March = UPhalanxMarchAction::MarchSquadsTo(Client.World, {Squad}, {At(1500, 0)}, {});
		March->OnCompleted.StandInBind([&](const TArray<FPhalanxSquad>& Arrived, const TArray<FPhalanxSquad>&) { bArrived = Arrived.Num() == 1; });
		March->Activate();
		PlayUntil({&Server, &Client}, [&] { return bArrived; });
		check(InStep(Server, Client) && Server.State(Army[0]).Location.X > Far.X + 900);
	}
}
