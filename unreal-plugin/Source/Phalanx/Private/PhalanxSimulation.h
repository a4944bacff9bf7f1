#pragma once

#include "PhalanxConvert.h"
#include "PhalanxEntityBridge.h"
#include "PhalanxTeams.h"

class UPhalanxSettings;
class UPhalanxSubsystem;

/** The private half of the subsystem: the library's world, and the one way by which the plugin changes it. */
class FPhalanxSimulation
{
public:
	/** Makes calls on the library's world, and gives the result of the last one or of the first that fails. */
	using FCalls = TFunctionRef<PhxResult(FPhalanxSimulation&)>;

	/** Null outside game worlds, and if the library's world could not be created. */
	static FPhalanxSimulation* Find(const UObject* WorldContextObject);

	/** As Find, but it logs a failure. */
	static FPhalanxSimulation* FindForNode(const UObject* WorldContextObject);

	/** What a Blueprint node does: finds the simulation, and reads it or calls Change. */
	static bool Read(const UObject* WorldContextObject, FCalls Calls);
	static bool Change(const UObject* WorldContextObject, FCalls Calls);

	explicit FPhalanxSimulation(UPhalanxSubsystem& InSubsystem);
	bool Create(const UPhalanxSettings& Settings);
	PhxWorld* Get() const { return World.get(); }

	/** Applies at once if every peer is running this same code. Otherwise it is this peer's Input. */
	bool Change(FCalls Calls);

	/** For what only this peer knows. In a match it travels as a packet, and ids come back as zeros. */
	bool Input(FCalls Calls);

	/** Makes this peer the host of a match. */
	bool StartMatch(uint32 InputDelay);

	/** Whether the match's first tick should wait, because players who were there at its start are still loading. */
	bool AwaitsFirstPlayers() const;

	/** Whether a player who is joining should run one more tick, after this many extra ones in this frame. */
	bool ShouldCatchUp(uint32 ExtraSteps) const;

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

	/** Keeps Yaws and Unwanted up to date. */
	void TidyUp(const phx::Events& Events);

	FTransform Interpolate(const PhxAgentState& State, phx::YawHistory& Yaw, uint32 Tick) const;

	UPhalanxSubsystem& Subsystem;
	phx::World World;
	phx::Session Session;
	phx::TickClock Clock;
	FPhalanxSpace Space;
	FPhalanxEntityBridge Entities;
	FPhalanxTeams Teams;

	/** Of the agents that are drawn without an entity. */
	std::unordered_map<PhxAgentId, phx::YawHistory> Yaws;

	/** The user values of pawns that left play while their spawn was under way. */
	TSet<int64> Unwanted;

	/** When the latest Change or Input applies. Its peer is PHX_NO_PEER if it did not travel. */
	phx::Address LastPacket;
	FString LastFailure;
	uint64 EventsDropped = 0;
	bool bNetworked = false;
	bool bInLogicFrame = false;
	bool bPacketOpen = false;

	/** Set while a node that only this peer made is running, although it does so in the logic frame. */
	bool bThisPeerOnly = false;

private:
	std::map<PhxPeer, uint32> Desyncs;
	uint32 MaxCatchUpSteps = 1;
	uint32 RestoresNoted = 0;
	uint32 FirstTickOfMatch = 0;
};
