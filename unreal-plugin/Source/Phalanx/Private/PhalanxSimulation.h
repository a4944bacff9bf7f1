#pragma once

#include "PhalanxConvert.h"
#include "PhalanxEntityBridge.h"
#include "PhalanxRenderer.h"
#include "PhalanxStepper.h"
#include "PhalanxTeams.h"

class UPhalanxSettings;
class UPhalanxSubsystem;

/** Whether a caller will use the library's world, and so must wait for a step that runs on a task. */
enum class EPhalanxWait : uint8
{
	No,
	Yes
};

/** The private half of the subsystem: the library's world, and the one way by which the plugin changes it. */
class FPhalanxSimulation
{
public:
	/** Makes calls on the library's world, and gives the result of the last one or of the first that fails. */
	using FCalls = TFunctionRef<PhxResult(FPhalanxSimulation&)>;

	/** Null outside game worlds, and if the library's world could not be created. */
	static FPhalanxSimulation* Find(const UObject* WorldContextObject, EPhalanxWait Wait = EPhalanxWait::Yes);

	/** As Find, but it logs a failure. */
	static FPhalanxSimulation* FindForNode(const UObject* WorldContextObject, EPhalanxWait Wait = EPhalanxWait::Yes);

	/** What a Blueprint node does: finds the simulation, and reads it or calls Change. */
	static bool Read(const UObject* WorldContextObject, FCalls Calls);
	static bool Change(const UObject* WorldContextObject, FCalls Calls);

	/** One record for each agent or squad, by a bulk read of the library. None if that fails. */
	template <class FRecord>
	static std::vector<FRecord> ReadEach(const UObject* WorldContextObject, const std::vector<uint64_t>& Ids, PhxResult (*BulkRead)(PhxWorld*, const uint64_t*, size_t, FRecord*, size_t))
	{
		std::vector<FRecord> Records(Ids.size());
		if (!Read(WorldContextObject, [&](FPhalanxSimulation& Sim) { return BulkRead(Sim.Get(), Ids.data(), Ids.size(), Records.data(), sizeof(FRecord)); }))
		{
			Records.clear();
		}
		return Records;
	}

	/** Fails a node unless two of its arrays are equally long. */
	static bool RequirePairs(const UObject* WorldContextObject, const TCHAR* Firsts, int32 FirstCount, const TCHAR* Seconds, int32 SecondCount);

	explicit FPhalanxSimulation(UPhalanxSubsystem& InSubsystem);
	bool Create(const UPhalanxSettings& Settings);
	PhxWorld* Get() const { return World.get(); }

	/** Applies at once if every peer is running this same code. Otherwise it is this peer's Input. */
	bool Change(FCalls Calls);

	/** For what only this peer knows. In a match it travels as a packet, and ids come back as zeros. */
	bool Input(FCalls Calls);

	/** When the latest Change or Input applies, or null if it did not travel. */
	const phx::Address* GetLastPacket() const { return LastPacket.peer == PHX_NO_PEER ? nullptr : &LastPacket; }

	/** Makes this peer the host of a match. */
	bool StartMatch(uint32 InputDelay);

	/** Whether the match's first tick should wait, because players who were there at its start have yet to join. */
	bool AwaitsFirstPlayers() const;

	/** Whether a player who is joining should run one more tick, after this many extra ones in this frame. */
	bool ShouldCatchUp(uint32 ExtraSteps);

	/** Sends the open packet to all peers of the match. */
	bool SendPacket();
	void DropOpenPacket();

	/** Who else is running the code that runs now. */
	phx::Scope GetScope() const;

	/** Whether this peer speaks for the level: its obstacles, pawns and spawners. */
	bool IsAuthority() const;

	/** Logs a failure, and gives whether there was none. */
	bool Check(PhxResult Result);
	bool Check(phx::Session::Fault Fault);
	bool Fail(const FString& Message);

	/** Asks the game for its part of a snapshot. */
	phx::Bytes GatherGameData();

	/** Call it after anything that may have restored the world. */
	void NoteRestore();

	/** Whether a guest was found to be out of step. Each finding comes once. */
	bool TakeDesync(PhxPeer Guest, uint32& OutTick);

	/** Forgets agents that are gone, and removes those in Unwanted. */
	void TidyUp(const phx::Events& Events);

	UPhalanxSubsystem& Subsystem;
	phx::World World;
	phx::Session Session;
	phx::TickClock Clock;
	FPhalanxSpace Space;
	FPhalanxEntityBridge Entities;
	FPhalanxTeams Teams;
	FPhalanxRenderer Renderer;

	/** After all that its task uses, so that it is destroyed first. */
	FPhalanxStepper Stepper;

	/** What may call the game, and would otherwise make each frame wait for the step. It runs before the next one. */
	TArray<TFunction<void()>> BeforeNextStep;

	/** The user values of pawns that left play while their spawn was under way. */
	TSet<int64> Unwanted;

	FString LastFailure;
	uint64 EventsDropped = 0;
	bool bNetworked = false;
	bool bInLogicFrame = false;
	bool bPacketOpen = false;

	/** Set while a node that only this peer made is running, although it does so in the logic frame. */
	bool bThisPeerOnly = false;

private:
	phx::Address LastPacket;
	std::map<PhxPeer, uint32> Desyncs;
	uint32 MaxCatchUpSteps = 1;
	uint32 RestoresNoted = 0;
	uint32 FirstTickOfMatch = 0;
	double StartTimeOfMatch = 0.0;
};
