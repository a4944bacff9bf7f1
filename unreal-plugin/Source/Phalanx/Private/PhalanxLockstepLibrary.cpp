#include "PhalanxLockstepLibrary.h"

#include "PhalanxSimulation.h"

namespace Phalanx
{
/** A snapshot of half a logic frame would run some game rules twice. */
static FPhalanxSimulation* FindBetweenTicks(const UObject* WorldContextObject)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	if (Simulation && Simulation->bInLogicFrame)
	{
		Simulation->Fail(TEXT("Snapshots cannot be saved or restored in the logic frame. Do it from an actor's Tick, a timer or input."));
		return nullptr;
	}
	return Simulation;
}
}

bool UPhalanxLockstepLibrary::SaveSnapshot(const UObject* WorldContextObject, TArray<uint8>& Snapshot)
{
	FPhalanxSimulation* Simulation = Phalanx::FindBetweenTicks(WorldContextObject);
	phx::Bytes Bytes;
	if (Simulation == nullptr || !Simulation->Check(Simulation->World.save(Simulation->GatherGameData(), Bytes)))
	{
		return false;
	}
	Snapshot = Phalanx::ToArray(Bytes);
	return true;
}

bool UPhalanxLockstepLibrary::RestoreSnapshot(const UObject* WorldContextObject, const TArray<uint8>& Snapshot)
{
	FPhalanxSimulation* Simulation = Phalanx::FindBetweenTicks(WorldContextObject);
	if (Simulation && Simulation->Session.is_running())
	{
		return Simulation->Fail(TEXT("A snapshot cannot be restored during a match. Restore it on the server before the match starts."));
	}
	if (Simulation == nullptr || !Simulation->Check(Simulation->World.restore(Snapshot.GetData(), Snapshot.Num())))
	{
		return false;
	}
	Simulation->NoteRestore();
	return true;
}

int64 UPhalanxLockstepLibrary::GetSimulationHash(const UObject* WorldContextObject)
{
	uint64_t Hash = 0;
	FPhalanxSimulation::Read(WorldContextObject, [&Hash](FPhalanxSimulation& Sim) { return phx_world_hash(Sim.Get(), &Hash); });
	return static_cast<int64>(Hash);
}

bool UPhalanxLockstepLibrary::GetHashAtTick(const UObject* WorldContextObject, int32 Tick, int64& Hash)
{
	uint64_t Found = 0;
	const bool bDone = FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_world_hash_at(Sim.Get(), static_cast<uint32>(Tick), &Found); });
	Hash = static_cast<int64>(Found);
	return bDone;
}

bool UPhalanxLockstepLibrary::MixChecksum(const UObject* WorldContextObject, int64 Checksum)
{
	return FPhalanxSimulation::Change(WorldContextObject, [Checksum](FPhalanxSimulation& Sim) { return phx_world_mix_checksum(Sim.Get(), static_cast<uint64>(Checksum)); });
}

bool UPhalanxLockstepLibrary::StartRecording(const UObject* WorldContextObject, const FString& Path, int32 KeyframeInterval)
{
	return FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_recording_start(Sim.Get(), TCHAR_TO_UTF8(*Path), static_cast<uint32>(FMath::Max(KeyframeInterval, 0)));
	});
}

bool UPhalanxLockstepLibrary::StopRecording(const UObject* WorldContextObject)
{
	return FPhalanxSimulation::Read(WorldContextObject, [](FPhalanxSimulation& Sim) { return phx_recording_stop(Sim.Get()); });
}

bool UPhalanxLockstepLibrary::BeginPacket(const UObject* WorldContextObject)
{
	return FPhalanxSimulation::Read(WorldContextObject, [](FPhalanxSimulation& Sim)
	{
		const PhxResult Result = phx_packet_begin(Sim.Get());
		Sim.bPacketOpen = Sim.bPacketOpen || Result >= 0;
		return Result;
	});
}

bool UPhalanxLockstepLibrary::SendPacket(const UObject* WorldContextObject)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	return Simulation && Simulation->SendPacket();
}

bool UPhalanxLockstepLibrary::EndPacket(const UObject* WorldContextObject, int32 Tick, int32 Peer, int32 Sequence, TArray<uint8>& Packet)
{
	return FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		phx::Bytes Bytes;
		const PhxResult Result = phx::collect(Bytes, [&](uint8_t* Out, size_t Room, size_t* Size)
		{
			return phx_packet_end(Sim.Get(), static_cast<uint32>(Tick), static_cast<PhxPeer>(Peer), static_cast<uint32>(Sequence), Out, Room, Size);
		});
		Sim.bPacketOpen = Sim.bPacketOpen && Result < 0;
		Packet = Phalanx::ToArray(Bytes);
		return Result;
	});
}

bool UPhalanxLockstepLibrary::SubmitPacket(const UObject* WorldContextObject, const TArray<uint8>& Packet)
{
	return FPhalanxSimulation::Read(WorldContextObject, [&Packet](FPhalanxSimulation& Sim) { return phx_packet_submit(Sim.Get(), Packet.GetData(), Packet.Num()); });
}

bool UPhalanxLockstepLibrary::CloseTick(const UObject* WorldContextObject, int32 Tick, int32 Peer, int32 PacketCount)
{
	return FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_tick_close(Sim.Get(), static_cast<uint32>(Tick), static_cast<PhxPeer>(Peer), static_cast<uint32>(PacketCount));
	});
}

bool UPhalanxLockstepLibrary::SetPeerPresent(const UObject* WorldContextObject, int32 Tick, int32 Peer, bool bPresent)
{
	return FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return (bPresent ? phx_peer_add : phx_peer_remove)(Sim.Get(), static_cast<PhxPeer>(Peer), static_cast<uint32>(Tick));
	});
}

bool UPhalanxLockstepLibrary::CancelPacket(const UObject* WorldContextObject)
{
	return FPhalanxSimulation::Read(WorldContextObject, [](FPhalanxSimulation& Sim)
	{
		Sim.bPacketOpen = false;
		return phx_packet_cancel(Sim.Get());
	});
}

bool UPhalanxLockstepLibrary::DescribePacket(const UObject* WorldContextObject, const TArray<uint8>& Packet, int32& Tick, int32& Peer, TArray<EPhalanxCommandKind>& Commands)
{
	PhxPacketInfo Info{};
	std::vector<PhxCommandKind> Kinds;
	const bool bDone = FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		const PhxResult Result = phx_packet_read(Packet.GetData(), Packet.Num(), &Info, sizeof(Info));
		return Result < 0 ? Result : phx::list_commands(Phalanx::ToBytes(Packet), Kinds);
	});
	Tick = static_cast<int32>(Info.tick);
	Peer = static_cast<int32>(Info.peer);
	Commands = Phalanx::ConvertEach(Kinds, [](PhxCommandKind Kind) { return static_cast<EPhalanxCommandKind>(Kind); });
	return bDone;
}

bool UPhalanxLockstepLibrary::ForbidCommands(const UObject* WorldContextObject, const TArray<EPhalanxCommandKind>& Commands)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	return Simulation && Simulation->Check(Simulation->Session.forbid(Phalanx::ToValues<PhxCommandKind>(Commands)));
}

bool UPhalanxLockstepLibrary::AllowOnlyCommands(const UObject* WorldContextObject, const TArray<EPhalanxCommandKind>& Commands)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	return Simulation && Simulation->Check(Simulation->Session.allow_only(Phalanx::ToValues<PhxCommandKind>(Commands)));
}
