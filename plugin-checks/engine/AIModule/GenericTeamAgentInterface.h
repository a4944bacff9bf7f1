#pragma once

#include "GameFramework/Actor.h"

namespace ETeamAttitude { enum Type : int { Friendly, Neutral, Hostile }; }

struct FGenericTeamId
{
	using FAttitudeSolverFunction = TFunction<ETeamAttitude::Type(FGenericTeamId, FGenericTeamId)>;

	FGenericTeamId(uint8 InTeamID = 255) : TeamID(InTeamID) {}
	uint8 GetId() const { return TeamID; }

	static ETeamAttitude::Type GetAttitude(FGenericTeamId TeamA, FGenericTeamId TeamB)
	{
		const ETeamAttitude::Type ByDefault = TeamA.TeamID == TeamB.TeamID ? ETeamAttitude::Friendly : ETeamAttitude::Hostile;
		return Solver ? Solver(TeamA, TeamB) : ByDefault;
	}
	static void SetAttitudeSolver(const FAttitudeSolverFunction& NewSolver) { Solver = NewSolver; }
	static void ResetAttitudeSolver() { Solver = nullptr; }

private:
	static inline FAttitudeSolverFunction Solver;
	uint8 TeamID;
};

class IGenericTeamAgentInterface
{
public:
	virtual ~IGenericTeamAgentInterface() = default;
	virtual void SetGenericTeamId(const FGenericTeamId& TeamID) {}
	virtual FGenericTeamId GetGenericTeamId() const { return {}; }
	virtual ETeamAttitude::Type GetTeamAttitudeTowards(const AActor& Other) const
	{
		const IGenericTeamAgentInterface* Member = Cast<IGenericTeamAgentInterface>(&Other);
		return Member ? FGenericTeamId::GetAttitude(GetGenericTeamId(), Member->GetGenericTeamId()) : ETeamAttitude::Neutral;
	}
};
