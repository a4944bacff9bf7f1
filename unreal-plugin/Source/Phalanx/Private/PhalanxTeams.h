#pragma once

#include "PhalanxCore.h"
#include "PhalanxTypes.h"
#include "UObject/WeakObjectPtrTemplates.h"

class FPhalanxSimulation;
class UPhalanxAgentAttitudeSolver;
class UPhalanxAttitudeSolver;
class UPhalanxPawnComponent;

/** Where a world's attitudes come from, and whether Unreal gets a copy. */
class FPhalanxTeams
{
public:
	explicit FPhalanxTeams(FPhalanxSimulation& InSimulation) : Simulation(InSimulation) {}
	~FPhalanxTeams();

	bool SetBridge(EPhalanxTeamBridge NewBridge);

	/** Null brings the default back. It ends a bridge from Unreal. */
	bool SetSolver(UPhalanxAttitudeSolver* Solver, const TArray<int32>& DeclaredTeams);

	/** Null takes the agents' solvers away. */
	bool SetAgentSolver(const phx::Agents& Ids, UPhalanxAgentAttitudeSolver* Solver);

	/** Whether the game has given an agent a solver, which its pawn must then leave alone. */
	bool HasAgentSolver(PhxAgentId Id) const { return WithSolvers.Contains(static_cast<int64>(Id)); }
	void Forget(PhxAgentId Id) { WithSolvers.Remove(static_cast<int64>(Id)); }

	/** With a bridge to Unreal, gives it a new copy of the table if that has changed. It looks once a tick, or if forced. */
	void Publish(bool bForce = false);

	/** Those in play, which ask their overrides of GetTeamAttitudeTowards about each other. */
	TArray<TWeakObjectPtr<UPhalanxPawnComponent>> Pawns;

private:
	void Withdraw();

	/** Unreal has one solver for the process, which the editor's worlds share. */
	static const FPhalanxTeams* Publisher;

	FPhalanxSimulation& Simulation;
	EPhalanxTeamBridge Bridge = EPhalanxTeamBridge::Off;
	phx::AttitudeTable Table;
	TSet<int64> WithSolvers;
	uint32 PublishedTick = 0;
};
