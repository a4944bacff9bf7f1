#include "PhalanxSimulation.h"

#include "Async/ParallelFor.h"
#include "Engine/World.h"
#include "PhalanxNetworkComponent.h"
#include "PhalanxSettings.h"
#include "PhalanxSubsystem.h"

namespace Phalanx
{
static void ForwardLog(void* User, PhxLogLevel Level, const char* Message)
{
	if (Level == PHX_LOG_ERROR)
	{
		UE_LOG(LogPhalanx, Error, TEXT("%s"), UTF8_TO_TCHAR(Message));
	}
	else if (Level == PHX_LOG_WARNING)
	{
		UE_LOG(LogPhalanx, Warning, TEXT("%s"), UTF8_TO_TCHAR(Message));
	}
	else
	{
		UE_LOG(LogPhalanx, Log, TEXT("%s"), UTF8_TO_TCHAR(Message));
	}
}

static void RunOnWorkers(void* User, uint32_t Count, PhxTask Task, void* Context)
{
	ParallelFor(static_cast<int32>(Count), [Task, Context](int32 Index) { Task(Context, static_cast<uint32_t>(Index)); });
}
}

FPhalanxSimulation* FPhalanxSimulation::Find(const UObject* WorldContextObject, EPhalanxWait Wait)
{
	const UPhalanxSubsystem* Found = UPhalanxSubsystem::Find(WorldContextObject);
	return Found ? Found->GetSimulation(Wait) : nullptr;
}

FPhalanxSimulation* FPhalanxSimulation::FindForNode(const UObject* WorldContextObject, EPhalanxWait Wait)
{
	FPhalanxSimulation* Simulation = Find(WorldContextObject, Wait);
	if (Simulation == nullptr)
	{
		UE_LOG(LogPhalanx, Warning, TEXT("A Phalanx node was called outside a running game world."));
	}
	return Simulation;
}

bool FPhalanxSimulation::Read(const UObject* WorldContextObject, FCalls Calls)
{
	FPhalanxSimulation* Simulation = FindForNode(WorldContextObject);
	return Simulation && Simulation->Check(Calls(*Simulation));
}

bool FPhalanxSimulation::Change(const UObject* WorldContextObject, FCalls Calls)
{
	FPhalanxSimulation* Simulation = FindForNode(WorldContextObject);
	return Simulation && Simulation->Change(Calls);
}

bool FPhalanxSimulation::RequirePairs(const UObject* WorldContextObject, const TCHAR* Firsts, int32 FirstCount, const TCHAR* Seconds, int32 SecondCount)
{
	FPhalanxSimulation* Simulation = FindForNode(WorldContextObject);
	return Simulation && (FirstCount == SecondCount || Simulation->Fail(FString::Printf(TEXT("A node has %d %s, but %d %s."), FirstCount, Firsts, SecondCount, Seconds)));
}

FPhalanxSimulation::FPhalanxSimulation(UPhalanxSubsystem& InSubsystem)
	: Subsystem(InSubsystem)
	, Entities(*this)
	, Teams(*this)
	, Renderer(*this)
	, Stepper(*this)
{
}

bool FPhalanxSimulation::Create(const UPhalanxSettings& Settings)
{
	PhxWorldDef Def = phx::defaults(phx_world_def_init);
	Def.tick_rate = static_cast<uint32>(Settings.TickRate);
	Def.seed = static_cast<uint64>(Settings.Seed);
	Def.thread_count = Settings.bUseUnrealWorkers ? 1 : static_cast<uint32>(Settings.ThreadCount);
	Def.network = Settings.bNetworkMode;
	if (!Check(World.create(Def)))
	{
		return false;
	}

	MaxCatchUpSteps = static_cast<uint32>(FMath::Max(Settings.MaxCatchUpSteps, 1));
	Clock = phx::TickClock(Def.tick_rate, MaxCatchUpSteps);
	Space.Origin = Phalanx::ToPoint(Settings.Origin);
	bNetworked = Settings.bNetworkMode;
	Renderer.Configure(Settings);
	return Check(phx_world_set_log_callback(Get(), &Phalanx::ForwardLog, nullptr))
		&& Check(Stepper.Start(Settings.bStepOffGameThread))
		&& Check(phx_world_set_parallel_for(Get(), Settings.bUseUnrealWorkers ? &Phalanx::RunOnWorkers : nullptr, nullptr));
}

bool FPhalanxSimulation::Change(FCalls Calls)
{
	if (GetScope() == phx::Scope::ThisPeer)
	{
		return Input(Calls);
	}
	LastPacket = phx::Address();
	Stepper.NoteChange();
	return Check(Calls(*this));
}

bool FPhalanxSimulation::Input(FCalls Calls)
{
	LastPacket = phx::Address();
	const bool bSettingUp = !Session.is_running() && !bInLogicFrame && World.tick() == 0;
	if (!bNetworked || bPacketOpen || bSettingUp)
	{
		Stepper.NoteChange();
		return Check(Calls(*this));
	}
	if (!Session.is_running())
	{
		return Fail(TEXT("This change would reach this peer alone. Add a Phalanx Network component to the player controller, or put the change between Begin Packet and End Packet."));
	}
	if (!Check(phx_packet_begin(Get())))
	{
		return false;
	}
	if (!Check(Calls(*this)))
	{
		phx_packet_cancel(Get());
		return false;
	}
	return SendPacket();
}

bool FPhalanxSimulation::StartMatch(uint32 InputDelay)
{
	if (!Check(Session.host(World, InputDelay)))
	{
		return false;
	}
	FirstTickOfMatch = World.tick();
	StartTimeOfMatch = Subsystem.GetWorld()->GetTimeSeconds();
	return true;
}

bool FPhalanxSimulation::AwaitsFirstPlayers() const
{
	if (!Session.is_running() || !IsAuthority() || World.tick() != FirstTickOfMatch)
	{
		return false;
	}
	const UWorld& Level = *Subsystem.GetWorld();
	const bool bAnyJoining = Session.state().joining_guest_count > 0;
	return UPhalanxNetworkComponent::IsAnyPlayerExpected(Level, bAnyJoining, Level.GetTimeSeconds() - StartTimeOfMatch);
}

bool FPhalanxSimulation::ShouldCatchUp(uint32 ExtraSteps)
{
	if (ExtraSteps >= MaxCatchUpSteps || Session.state().joining == 0)
	{
		return false;
	}
	Stepper.Wait();
	return Session.ticks_behind(World) > 0;
}

bool FPhalanxSimulation::SendPacket()
{
	if (!Session.is_running())
	{
		return Fail(TEXT("No match is running, so there is nobody to send a packet to."));
	}
	bPacketOpen = false;
	return Check(Session.send_packet(World, LastPacket));
}

void FPhalanxSimulation::DropOpenPacket()
{
	if (bPacketOpen)
	{
		bPacketOpen = false;
		phx_packet_cancel(Get());
		Fail(TEXT("A packet was begun, but neither ended nor sent before the next step, so it is dropped."));
	}
}

phx::Scope FPhalanxSimulation::GetScope() const
{
	if (!bNetworked)
	{
		return phx::Scope::Alone;
	}
	return bInLogicFrame && !bThisPeerOnly ? phx::Scope::AllPeers : phx::Scope::ThisPeer;
}

bool FPhalanxSimulation::IsAuthority() const
{
	return !bNetworked || Subsystem.GetWorld()->GetNetMode() != NM_Client;
}

bool FPhalanxSimulation::Check(PhxResult Result)
{
	return Result >= 0 || Check(phx_last_error());
}

bool FPhalanxSimulation::Check(phx::Session::Fault Fault)
{
	return Fault == nullptr || Fail(UTF8_TO_TCHAR(Fault));
}

bool FPhalanxSimulation::Fail(const FString& Message)
{
	LastFailure = Message;
	UE_LOG(LogPhalanx, Error, TEXT("%s"), *Message);
	return false;
}

phx::Bytes FPhalanxSimulation::GatherGameData()
{
	Subsystem.OnSaving.Broadcast();
	return Phalanx::ToBytes(Subsystem.GameData);
}

void FPhalanxSimulation::NoteRestore()
{
	if (RestoresNoted != World.restore_count())
	{
		RestoresNoted = World.restore_count();
		Clock = phx::TickClock(World.state().tick_rate, MaxCatchUpSteps);
		Stepper.NoteRestore();
		Renderer.NoteRestore();
		Entities.NoteRestore();
		Subsystem.FinishRestore();
	}
}

bool FPhalanxSimulation::TakeDesync(PhxPeer Guest, uint32& OutTick)
{
	for (const phx::Session::Desync& Desync : Session.take_desyncs(World))
	{
		Desyncs[Desync.peer] = Desync.tick;
	}
	const auto Found = Desyncs.find(Guest);
	if (Found == Desyncs.end())
	{
		return false;
	}
	OutTick = Found->second;
	Desyncs.erase(Found);
	return true;
}

void FPhalanxSimulation::TidyUp(const phx::Events& Events)
{
	for (const PhxEvent& Event : Events.items)
	{
		if (Event.kind == PHX_EVENT_REMOVED)
		{
			Teams.Forget(Event.agent);
		}
		else if (Event.kind == PHX_EVENT_SPAWNED && Unwanted.Remove(static_cast<int64>(Event.value)) > 0)
		{
			Input([&Event](FPhalanxSimulation& Sim) { return phx_agents_remove(Sim.Get(), &Event.agent, 1); });
		}
	}
}
