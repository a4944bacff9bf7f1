#include "PhalanxTeams.h"

#include "GenericTeamAgentInterface.h"
#include "PhalanxAttitudeSolver.h"
#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"

namespace Phalanx
{
static PhxAttitude AskUnreal(void* User, PhxTeam From, PhxTeam To)
{
	return static_cast<PhxAttitude>(FGenericTeamId::GetAttitude(FGenericTeamId(static_cast<uint8>(From)), FGenericTeamId(static_cast<uint8>(To))));
}

static PhxAttitude AskSolver(void* User, PhxTeam From, PhxTeam To)
{
	return static_cast<PhxAttitude>(static_cast<const UPhalanxAttitudeSolver*>(User)->GetAttitude(static_cast<int32>(From), static_cast<int32>(To)));
}

static PhxAttitude AskAgentSolver(void* User, PhxAgentId Observer, PhxTeam To)
{
	return static_cast<PhxAttitude>(static_cast<const UPhalanxAgentAttitudeSolver*>(User)->GetAttitudeOfAgent(ToAgent(Observer), static_cast<int32>(To)));
}
}

EPhalanxAttitude UPhalanxAgentAttitudeSolver::GetAttitudeOfAgent_Implementation(FPhalanxAgent Observer, int32 ToTeam) const
{
	return EPhalanxAttitude::Neutral;
}

EPhalanxAttitude UPhalanxAttitudeSolver::GetAttitude_Implementation(int32 FromTeam, int32 ToTeam) const
{
	return FromTeam == ToTeam ? EPhalanxAttitude::Friendly : EPhalanxAttitude::Hostile;
}

const FPhalanxTeams* FPhalanxTeams::Publisher = nullptr;

FPhalanxTeams::~FPhalanxTeams()
{
	Withdraw();
}

bool FPhalanxTeams::SetBridge(EPhalanxTeamBridge NewBridge)
{
	Withdraw();
	bool bDone = true;
	if (NewBridge == EPhalanxTeamBridge::FromUnreal)
	{
		bDone = Simulation.Change([](FPhalanxSimulation& Sim) { return phx_world_set_attitude_solver(Sim.Get(), &Phalanx::AskUnreal, nullptr); });
	}
	else if (Bridge == EPhalanxTeamBridge::FromUnreal)
	{
		bDone = Simulation.Change([](FPhalanxSimulation& Sim) { return phx_world_reset_attitude_solver(Sim.Get()); });
	}
	Bridge = bDone ? NewBridge : Bridge;
	Publish(true);
	return bDone;
}

bool FPhalanxTeams::SetSolver(UPhalanxAttitudeSolver* Solver, const TArray<int32>& DeclaredTeams)
{
	const std::vector<PhxTeam> Declared(DeclaredTeams.GetData(), DeclaredTeams.GetData() + DeclaredTeams.Num());
	const bool bDone = Simulation.Change([&](FPhalanxSimulation& Sim)
	{
		PhxResult Result = phx_world_declare_teams(Sim.Get(), Declared.data(), Declared.size());
		if (Result >= 0)
		{
			Result = Solver ? phx_world_set_attitude_solver(Sim.Get(), &Phalanx::AskSolver, Solver) : phx_world_reset_attitude_solver(Sim.Get());
		}
		if (Result >= 0)
		{
			// The library holds the pointer from here on, even if the packet cannot be sent.
			Sim.Subsystem.AttitudeSolver = Solver;
			Bridge = Bridge == EPhalanxTeamBridge::FromUnreal ? EPhalanxTeamBridge::Off : Bridge;
		}
		return Result;
	});
	Publish(true);
	return bDone;
}

bool FPhalanxTeams::SetAgentSolver(const phx::Agents& Ids, UPhalanxAgentAttitudeSolver* Solver)
{
	// The library would only use the pointer again in phx_agents_invalidate_attitudes, which the plugin never calls.
	if (!Simulation.Change([&](FPhalanxSimulation& Sim) { return phx_agents_set_attitude_solver(Sim.Get(), Ids.data(), Ids.size(), Solver ? &Phalanx::AskAgentSolver : nullptr, Solver); }))
	{
		return false;
	}
	for (const PhxAgentId Id : Ids)
	{
		if (Solver)
		{
			WithSolvers.Add(static_cast<int64>(Id));
		}
		else
		{
			Forget(Id);
		}
	}
	return true;
}

void FPhalanxTeams::Publish(bool bForce)
{
	if (Bridge != EPhalanxTeamBridge::ToUnreal || (!bForce && PublishedTick == Simulation.World.tick()))
	{
		return;
	}
	PublishedTick = Simulation.World.tick();
	if (Table.update(Simulation.World) || Publisher == nullptr)
	{
		// A copy, since Unreal asks from any thread and from other worlds.
		Publisher = this;
		FGenericTeamId::SetAttitudeSolver([Copy = Table](FGenericTeamId From, FGenericTeamId To)
		{
			return static_cast<ETeamAttitude::Type>(Copy.get(From.GetId(), To.GetId()));
		});
	}
}

void FPhalanxTeams::Withdraw()
{
	if (Publisher == this)
	{
		Publisher = nullptr;
		FGenericTeamId::ResetAttitudeSolver();
	}
}
