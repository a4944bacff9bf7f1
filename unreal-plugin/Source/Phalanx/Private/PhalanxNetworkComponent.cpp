#include "PhalanxNetworkComponent.h"

#include "Engine/NetConnection.h"
#include "Engine/World.h"
#include "GameFramework/Controller.h"
#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"
#include "UObject/UObjectIterator.h"

/** A client's first message in each world. It is shorter than any of a phx::Session. */
struct FPhalanxHello
{
	uint64 SimulationVersion = 0;

	/** In seamless travel, either end can arrive first. */
	uint64 Map = 0;
};

/** One player's stream. It outlives worlds, as the connection does. */
struct FPhalanxLink
{
	/** A client only sends commands, so the server need not keep much for it. */
	static constexpr size_t MaxClientMessageBytes = size_t(16) << 20;

	explicit FPhalanxLink(bool bServer) : Channel(bServer ? phx::Channel(MaxClientMessageBytes) : phx::Channel()) {}

	/** The channel is given little at a time, so that a new snapshot can take the place of what the session still holds. */
	bool TakeChunk(phx::Session& Session, PhxPeer To, phx::Bytes& OutChunk)
	{
		if (Channel.queued_bytes() < phx::Channel::CHUNK_BYTES)
		{
			for (const phx::Bytes& Message : Session.take_messages(To, 4 * phx::Channel::CHUNK_BYTES))
			{
				Channel.send(Message);
			}
		}
		return Channel.take_chunk(OutChunk);
	}

	phx::Channel Channel;
	TOptional<FPhalanxHello> Hello;

	/** On the server: the player's number, once it is admitted. */
	PhxPeer Guest = PHX_NO_PEER;
	bool bNeedsSnapshot = false;

	/** On the server: whether the player has yet to be admitted to this world's match, or dropped from it. */
	bool bExpected = true;

	/** The bytes that may still go out at the connection's rate. Below zero, it has been overdrawn. */
	double Allowance = 0.0;
};

namespace Phalanx
{
/** The rest of a connection's rate is left to the game's own replication. */
static constexpr double ShareOfRate = 0.75;

/** An idle connection saves up no more than this. */
static constexpr double BurstSeconds = 0.1;

/** The engine's older form takes an argument. */
template <class FConnection>
static bool IsNetReady(FConnection& Connection)
{
	if constexpr (requires { Connection.IsNetReady(); })
	{
		return Connection.IsNetReady();
	}
	else
	{
		return Connection.IsNetReady(false) != 0;
	}
}
}

UPhalanxNetworkComponent::UPhalanxNetworkComponent()
{
	PrimaryComponentTick.bCanEverTick = true;
	SetIsReplicatedByDefault(true);
}

bool UPhalanxNetworkComponent::IsServer() const
{
	return GetWorld()->GetNetMode() != NM_Client;
}

bool UPhalanxNetworkComponent::IsAnyPlayerExpected(const UWorld& World, bool bAnyJoining, double SecondsWaited)
{
	// The step comes before the components tick, so one that is new to this world has had no chance to register.
	for (TObjectIterator<UPhalanxNetworkComponent> Component; Component; ++Component)
	{
		if (IsValid(*Component) && Component->GetWorld() == &World && SecondsWaited < Component->StartTimeout && Component->IsExpected(bAnyJoining))
		{
			return true;
		}
	}
	return false;
}

bool UPhalanxNetworkComponent::IsExpected(bool bAnyJoining) const
{
	const bool bRemote = GetOwner() && GetOwner()->GetNetConnection();
	const bool bAttached = Link.IsValid() && Subsystem.Get() == UPhalanxSubsystem::Find(this);
	return bRemote && (!bAttached || Link->bExpected || (bAnyJoining && Link->Guest != PHX_NO_PEER));
}

FPhalanxSimulation* UPhalanxNetworkComponent::Attach(EPhalanxWait Wait)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(this, Wait);
	if (Simulation == nullptr || !Simulation->bNetworked)
	{
		return nullptr;
	}
	if (!Link.IsValid())
	{
		Link = MakeShared<FPhalanxLink>(IsServer());
	}
	if (Subsystem.Get() != &Simulation->Subsystem)
	{
		Subsystem = &Simulation->Subsystem;
		Link->Guest = PHX_NO_PEER;
		Link->bNeedsSnapshot = false;
		Link->bExpected = true;
		if (!IsServer())
		{
			const FPhalanxHello Hello{phx_simulation_version(), Phalanx::KeyOf(GetWorld()->GetMapName())};
			const uint8* Bytes = reinterpret_cast<const uint8*>(&Hello);
			Link->Channel.send(phx::Bytes(Bytes, Bytes + sizeof(Hello)));
		}
	}
	return Simulation;
}

void UPhalanxNetworkComponent::TickComponent(float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction)
{
	Super::TickComponent(DeltaTime, TickType, ThisTickFunction);
	FPhalanxSimulation* Simulation = Attach(EPhalanxWait::No);
	if (Simulation == nullptr)
	{
		return;
	}

	if (Simulation->Stepper.HasTask())
	{
		Simulation->BeforeNextStep.Add([This = TWeakObjectPtr<UPhalanxNetworkComponent>(this)]
		{
			if (This.IsValid() && This->Link.IsValid())
			{
				This->Supervise();
			}
		});
	}
	else
	{
		Supervise();
	}
	Send(*Simulation, DeltaTime);
}

void UPhalanxNetworkComponent::Supervise()
{
	FPhalanxSimulation* Simulation = Attach(EPhalanxWait::Yes);
	if (Simulation == nullptr)
	{
		return;
	}

	uint32 Differed = 0;
	const PhxPeer Peer = IsServer() ? Link->Guest : Simulation->Session.peer();
	if (Simulation->TakeDesync(Peer, Differed))
	{
		UE_LOG(LogPhalanx, Warning, TEXT("Peer %u differs from the server after tick %u."), Peer, Differed);
		Link->bNeedsSnapshot = Link->bNeedsSnapshot || bAutoResync;
		OnDesync.Broadcast(static_cast<int32>(Peer), static_cast<int32>(Differed));
	}
	if (IsServer())
	{
		TickServer(*Simulation);
	}
}

void UPhalanxNetworkComponent::TickServer(FPhalanxSimulation& Simulation)
{
	if (bAutoStart && !Simulation.Session.is_running())
	{
		bAutoStart = StartMatch();
	}
	if (!Simulation.Session.is_running())
	{
		return;
	}

	const bool bJoins = Link->Guest == PHX_NO_PEER && Link->Hello.IsSet() && Link->Hello->Map == Phalanx::KeyOf(GetWorld()->GetMapName());
	if (bJoins && Link->Hello->SimulationVersion != phx_simulation_version())
	{
		Drop(Simulation, TEXT("The player has another simulation version of Phalanx than the server."));
	}
	else if (bJoins || (Link->bNeedsSnapshot && Link->Guest != PHX_NO_PEER))
	{
		if (bJoins)
		{
			Link->Hello.Reset();
			Link->bExpected = false;
		}
		Link->bNeedsSnapshot = false;
		if (const phx::Session::Fault Fault = Simulation.Session.admit(Simulation.World, Link->Guest, Simulation.GatherGameData()))
		{
			Drop(Simulation, UTF8_TO_TCHAR(Fault));
		}
	}
}

void UPhalanxNetworkComponent::Send(FPhalanxSimulation& Simulation, float DeltaTime)
{
	UNetConnection* Connection = GetOwner()->GetNetConnection();
	const double Rate = Connection ? Connection->CurrentNetSpeed * Phalanx::ShareOfRate : 0.0;
	Link->Allowance = FMath::Min(Link->Allowance + Rate * DeltaTime, Rate * Phalanx::BurstSeconds);

	const PhxPeer To = IsServer() ? Link->Guest : phx::Session::HOST;
	const auto MaySend = [&]
	{
		// Ticks wait for the few bytes of ordinary input, so those go out however busy the connection is.
		const bool bLittle = Simulation.Session.link(To).queued_bytes + Link->Channel.queued_bytes() < phx::Channel::CHUNK_BYTES;
		return Connection == nullptr || bLittle || (Link->Allowance > 0.0 && Phalanx::IsNetReady(*Connection));
	};
	for (phx::Bytes Chunk; MaySend() && Link->TakeChunk(Simulation.Session, To, Chunk);)
	{
		Link->Allowance -= static_cast<double>(Chunk.size());
		if (IsServer())
		{
			ClientReceive(Phalanx::ToArray(Chunk));
		}
		else
		{
			ServerReceive(Phalanx::ToArray(Chunk));
		}
	}
}

void UPhalanxNetworkComponent::ServerReceive_Implementation(const TArray<uint8>& Chunk)
{
	Receive(Chunk);
}

void UPhalanxNetworkComponent::ClientReceive_Implementation(const TArray<uint8>& Chunk)
{
	Receive(Chunk);
}

void UPhalanxNetworkComponent::ClientDropped_Implementation(const FString& Reason)
{
	UE_LOG(LogPhalanx, Warning, TEXT("The server dropped this player from the match: %s"), *Reason);
	OnDropped.Broadcast(Reason);
}

void UPhalanxNetworkComponent::Receive(const TArray<uint8>& Chunk)
{
	FPhalanxSimulation* Simulation = Attach(EPhalanxWait::Yes);
	if (Simulation == nullptr)
	{
		return;
	}

	std::vector<phx::Bytes> Messages;
	phx::Session::Fault Fault = Link->Channel.receive(Chunk.GetData(), Chunk.Num(), Messages) ? nullptr : "a chunk is malformed, or a message is too large";
	for (size_t Index = 0; Index < Messages.size() && Fault == nullptr; ++Index)
	{
		const phx::Bytes& Message = Messages[Index];
		if (!IsServer())
		{
			Fault = Simulation->Session.receive(Simulation->World, phx::Session::HOST, Message);
			Simulation->NoteRestore();
		}
		else if (Message.size() == sizeof(FPhalanxHello))
		{
			// The player has left this world, so the match must not wait for it.
			Leave(*Simulation);
			FMemory::Memcpy(&Link->Hello.Emplace(), Message.data(), Message.size());
		}
		else if (Link->Guest != PHX_NO_PEER)
		{
			Fault = Simulation->Session.receive(Simulation->World, Link->Guest, Message);
			if (Fault == nullptr && Simulation->Session.link(Link->Guest).expected_bytes > FPhalanxLink::MaxClientMessageBytes)
			{
				Fault = "a message is larger than 16 MiB";
			}
		}
	}

	if (!IsServer())
	{
		Simulation->Check(Fault);
	}
	else if (Fault && Link->Guest != PHX_NO_PEER)
	{
		Drop(*Simulation, UTF8_TO_TCHAR(Fault));
	}
}

void UPhalanxNetworkComponent::Leave(FPhalanxSimulation& Simulation)
{
	if (Link->Guest != PHX_NO_PEER)
	{
		Simulation.Check(Simulation.Session.dismiss(Simulation.World, Link->Guest));
		Link->Guest = PHX_NO_PEER;
	}
}

void UPhalanxNetworkComponent::Drop(FPhalanxSimulation& Simulation, const FString& Reason)
{
	UE_LOG(LogPhalanx, Warning, TEXT("%s is dropped from the match: %s"), *GetNameSafe(GetOwner()), *Reason);
	Leave(Simulation);
	Link->Hello.Reset();
	Link->bExpected = false;
	ClientDropped(Reason);
	OnDropped.Broadcast(Reason);
}

void UPhalanxNetworkComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	if (FPhalanxSimulation* Simulation = Link.IsValid() ? Attach(EPhalanxWait::Yes) : nullptr)
	{
		Leave(*Simulation);
		Link->Hello.Reset();
		Link->bExpected = false;
	}
	Super::EndPlay(EndPlayReason);
}

bool UPhalanxNetworkComponent::StartMatch()
{
	FPhalanxSimulation* Simulation = Attach(EPhalanxWait::Yes);
	if (Simulation == nullptr || !IsServer())
	{
		UE_LOG(LogPhalanx, Error, TEXT("Only the server can start a match, with Network Mode on in Project Settings > Phalanx."));
		return false;
	}
	return Simulation->StartMatch(static_cast<uint32>(InputDelay));
}

void UPhalanxNetworkComponent::Resync()
{
	// On the next tick of the component, since this may be the logic frame.
	if (Link.IsValid())
	{
		Link->bNeedsSnapshot = true;
	}
}

int32 UPhalanxNetworkComponent::GetPeer() const
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::Find(this, EPhalanxWait::No);
	if (Simulation == nullptr || !Link.IsValid())
	{
		return -1;
	}
	const AController* Controller = Cast<AController>(GetOwner());
	const PhxPeer Peer = Controller && Controller->IsLocalController() ? Simulation->Session.peer() : Link->Guest;
	return Peer == PHX_NO_PEER ? -1 : static_cast<int32>(Peer);
}
