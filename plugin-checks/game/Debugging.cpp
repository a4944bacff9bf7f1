// Seeing inside: Insights, the stat group and the Gameplay Debugger.
#include "Components/LineBatchComponent.h"
#include "Game.h"
#include "GameFramework/PlayerController.h"
#include "Modules/ModuleManager.h"
#include "PhalanxDebugLibrary.h"
#include "ProfilingDebugging/CpuProfilerTrace.h"
#include "StandIn.h"

#if WITH_GAMEPLAY_DEBUGGER
#include "GameplayDebugger.h"
#endif

GAME_CHECK(NodesSayWhyAnAgentStandsAndWhatTheWorldHolds)
{
	const FGame Game;
	const FAgents Army = Game.Spawn(4, At(0, 0));
	UPhalanxOrderLibrary::MoveAgents(Game.World, {Army[0]}, {At(900, 0)}, {});
	UPhalanxAgentLibrary::SetAgentsStopped(Game.World, Army);
	Game.Run(1);
	const FPhalanxOrderState Order = UPhalanxDebugLibrary::GetAgentOrder(Game.World, Army[0]);
	check(Order.Holdup == EPhalanxHoldup::Stopped && Order.GoalCount == 1 && Order.Goal == At(900, 0));
	check(UPhalanxDebugLibrary::DescribeAgent(Game.World, Army[0])[1].Contains(TEXT("stop latch")) && UPhalanxDebugLibrary::DescribeAgent(Game.World, {})[0].Contains(TEXT("no such agent")));

	const FPhalanxStatistics Statistics = UPhalanxDebugLibrary::GetStatistics(Game.World);
	int32 SimulationVersion = 0;
	check(Statistics.Agents == 4 && Statistics.Bytes > 0 && Statistics.PassMilliseconds.Contains(TEXT("routes")));
	check(UPhalanxDebugLibrary::GetPhalanxVersion(SimulationVersion).Contains(TEXT(".")) && SimulationVersion > 0);
}

#if CPUPROFILERTRACE_ENABLED
GAME_CHECK(InsightsSeesEachPassWithinTheStep)
{
	for (const bool bOnTask : {false, true})
	{
		GetMutableDefault<UPhalanxSettings>()->bStepOffGameThread = bOnTask;
		StandIn::TracedScopes.clear();
		const FGame Game;
		// A step in which everybody sleeps or coasts has fewer passes, and those under the stop latch do neither.
		const auto Army = Game.Spawn(MakeConfig({}, MakeLook()), 4, At(0, 0));
		UPhalanxOrderLibrary::MoveAgents(Game.World, Army, {At(900, 0)}, {});
		UPhalanxAgentLibrary::SetAgentsStopped(Game.World, Army);
		CpuChannel = true;
		Game.Run(2);
		const FPhalanxStatistics Statistics = UPhalanxDebugLibrary::GetStatistics(Game.World);
		CpuChannel = false;

		const auto IsPass = [](const std::string& Scope) { return Scope.starts_with("Phalanx_Step/") && std::ranges::count(Scope, '/') == 1; };
		check(std::ranges::count_if(StandIn::TracedScopes, IsPass) == Statistics.PassMilliseconds.Num() && StandIn::TracedScopes.contains("Phalanx_Step/routes"));
		check(StandIn::TracedScopes.contains("Phalanx_LogicFrame") && StandIn::TracedScopes.contains("Phalanx_Entities") && StandIn::TracedScopes.contains("Phalanx_Draw"));
	}
}
#endif

#if STATS
GAME_CHECK(TheStatGroupHasCountsAndMemory)
{
	StandIn::Stats.clear();
	const FGame Game;
	FPhalanxSquad Squad;
	Game.Spawn(2, At(0, 900));
	UPhalanxSquadLibrary::FormSquad(Game.World, Game.Spawn(MakeConfig({}, MakeLook()), 9, At(0, 0)), {}, {}, Squad);
	Game.Run(3);
	check(StandIn::Stats[L"Agents"] == 11 && StandIn::Stats[L"Squads"] == 1 && StandIn::Stats[L"Drawn instances"] == 9 && StandIn::Stats[L"Simulation"] > 1000 && StandIn::Stats[L"Step"] == 3);
}
#endif

#if WITH_GAMEPLAY_DEBUGGER
GAME_CHECK(TheGameplayDebuggerShowsOneAgent)
{
	StandInModule().StartupModule();
	const TSharedRef<FGameplayDebuggerCategory> Category = IGameplayDebugger::Get().StandInCategories.FindRef(TEXT("Phalanx")).StandInCall();
	const FGame Game;
	APlayerController* Player = NewObject<APlayerController>(Game.World);
	Player->StandInTransform.SetLocation(At(0, 0, 2000));
	const auto Show = [&]
	{
		FGameplayDebuggerCanvasContext Canvas;
		Category->DrawData(Player, Canvas);
		return Canvas.StandInText;
	};
	check(!Category->bShowOnlyWithDebugActor && Show().Contains(TEXT("no agents")));

	// It is the one that the player looks at, unless another is selected.
	FPhalanxAgentSettings Prey;
	Prey.Team = 1;
	Game.Spawn(1, At(0, 0), MakeSoldier(0));
	const FAgents Other = Game.Spawn(1, At(2000, 0), Prey);
	UPhalanxOrderLibrary::MoveAgents(Game.World, Other, {At(9000, 0)}, {});
	Game.Run(20);
	const FString Hunter = Show();
	check(Hunter.Contains(TEXT("Order: chasing")) && Hunter.Contains(*FString::Printf(TEXT("Target: agent %lld"), Other[0].Id)) && Hunter.Contains(TEXT("by sight")));
	check(Game.World->StandInBatcher->BatchedLines.Num() >= 3);
	UPhalanxDrawingLibrary::SetSelectedAgents(Game.World, Other);
	check(Show().Contains(TEXT("Order: moving")) && Show().Contains(TEXT(" cm in 1 legs")) && Show().Contains(TEXT("Target: none")));

	StandInModule().ShutdownModule();
	check(IGameplayDebugger::Get().StandInCategories.IsEmpty());
}
#endif
