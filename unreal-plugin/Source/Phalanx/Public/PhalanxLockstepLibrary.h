#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "PhalanxCommandKind.h"
#include "PhalanxLockstepLibrary.generated.h"

/** Snapshots, hashes, replays and command packets. With the Phalanx Network component, a game needs no packet node. */
UCLASS()
class PHALANX_API UPhalanxLockstepLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** Saves the whole simulation, with the subsystem's Game Data. Not in the logic frame. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Snapshots", meta = (WorldContext = "WorldContextObject"))
	static bool SaveSnapshot(const UObject* WorldContextObject, TArray<uint8>& Snapshot);

	/** Replaces the simulation, and makes the entities match it. Not in the logic frame, nor once a match has started. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Snapshots", meta = (WorldContext = "WorldContextObject"))
	static bool RestoreSnapshot(const UObject* WorldContextObject, const TArray<uint8>& Snapshot);

	/** A hash of all simulated state, which is equal on peers at the same point of the same tick. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Lockstep", meta = (WorldContext = "WorldContextObject"))
	static int64 GetSimulationHash(const UObject* WorldContextObject);

	/** In network mode, the hash right after one of the last 256 steps. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Lockstep", meta = (WorldContext = "WorldContextObject"))
	static bool GetHashAtTick(const UObject* WorldContextObject, int32 Tick, int64& Hash);

	/** Mixes a checksum of the game's own state into the hash, so that a difference in it is a desync too. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Lockstep", meta = (WorldContext = "WorldContextObject"))
	static bool MixChecksum(const UObject* WorldContextObject, int64 Checksum);

	/** Records from now on into a file for `phalanx replay`. The path must be absolute. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Lockstep", meta = (WorldContext = "WorldContextObject"))
	static bool StartRecording(const UObject* WorldContextObject, const FString& Path, int32 KeyframeInterval = 900);

	/** Ends the recording. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Lockstep", meta = (WorldContext = "WorldContextObject"))
	static bool StopRecording(const UObject* WorldContextObject);

	/** Until the packet is sent or ended, nodes that would change the simulation go into it instead. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Packets", meta = (WorldContext = "WorldContextObject"))
	static bool BeginPacket(const UObject* WorldContextObject);

	/** Sends the open packet through the Phalanx Network component. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Packets", meta = (WorldContext = "WorldContextObject"))
	static bool SendPacket(const UObject* WorldContextObject);

	/** For a transport of your own: gives the open packet's bytes, for every peer to submit, this one too. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Packets", meta = (WorldContext = "WorldContextObject"))
	static bool EndPacket(const UObject* WorldContextObject, int32 Tick, int32 Peer, int32 Sequence, TArray<uint8>& Packet);

	/** Keeps a packet until its tick. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Packets", meta = (WorldContext = "WorldContextObject"))
	static bool SubmitPacket(const UObject* WorldContextObject, const TArray<uint8>& Packet);

	/** Says how many packets a peer sends for a tick in all. The tick waits until every peer has closed it. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Packets", meta = (WorldContext = "WorldContextObject"))
	static bool CloseTick(const UObject* WorldContextObject, int32 Tick, int32 Peer, int32 PacketCount);

	/** Makes each tick from this one on wait for a peer, or no longer. All peers must name the same tick. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Packets", meta = (WorldContext = "WorldContextObject"))
	static bool SetPeerPresent(const UObject* WorldContextObject, int32 Tick, int32 Peer, bool bPresent = true);

	/** Drops the open packet. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Packets", meta = (WorldContext = "WorldContextObject"))
	static bool CancelPacket(const UObject* WorldContextObject);

	/** Checks a packet, and tells whom it names and what it holds, so that a transport of your own can vet it. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Packets", meta = (WorldContext = "WorldContextObject"))
	static bool DescribePacket(const UObject* WorldContextObject, const TArray<uint8>& Packet, int32& Tick, int32& Peer, TArray<EPhalanxCommandKind>& Commands);

	/** On the server: drops any player who sends one of these kinds of command. It replaces the earlier list. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Packets", meta = (WorldContext = "WorldContextObject"))
	static bool ForbidCommands(const UObject* WorldContextObject, const TArray<EPhalanxCommandKind>& Commands);

	/** As Forbid Commands, for all kinds but these, and so also for those that later releases add. */
	UFUNCTION(BlueprintCallable, Category = "Phalanx|Packets", meta = (WorldContext = "WorldContextObject"))
	static bool AllowOnlyCommands(const UObject* WorldContextObject, const TArray<EPhalanxCommandKind>& Commands);
};
