// Squads, and their async node.
#include "Game.h"
#include "PhalanxMarchAction.h"

using FSquads = TArray<FPhalanxSquad>;

static FPhalanxSquad FormSquadAt(const FGame& Game, int32 Count, const FVector& Center)
{
	FPhalanxSquad Squad;
	check(UPhalanxSquadLibrary::FormSquad(Game.World, Game.Spawn(Count, Center), {}, {}, Squad));
	return Squad;
}

static FPhalanxSquadState StateOf(const FGame& Game, FPhalanxSquad Squad)
{
	return UPhalanxSquadLibrary::GetSquadStates(Game.World, {Squad})[0];
}

GAME_CHECK(AMarchNodeSortsItsSquads)
{
	const FGame Game;
	const FSquads Squads = {FormSquadAt(Game, 9, At(0, 0)), FormSquadAt(Game, 9, At(0, 2000)), FormSquadAt(Game, 9, At(0, 4000))};
	int32 Completions = 0;
	UPhalanxMarchAction* March = UPhalanxMarchAction::MarchSquadsTo(Game.World, Squads, {At(2000, 0), At(2000, 2000), At(2000, 4000)}, {});
	March->OnCompleted.StandInBind([&](const FSquads& Arrived, const FSquads& Others) { Completions += Arrived == FSquads{Squads[0]} && Others == FSquads{Squads[1], Squads[2]} ? 1 : 100; });
	March->Activate();
	Game.Run(20);
	check(StateOf(Game, Squads[0]).Activity == EPhalanxSquadActivity::Marching && IsNear(StateOf(Game, Squads[0]).Goal, At(2000, 0)));
	check(UPhalanxSquadLibrary::HaltSquads(Game.World, {Squads[1]}) && UPhalanxSquadLibrary::DisbandSquads(Game.World, {Squads[2]}));
	check(Game.RunUntil([&] { return !March->IsActive(); }) && Completions == 1 && IsNear(StateOf(Game, Squads[0]).Center, At(2000, 0), 50));
	check(StateOf(Game, Squads[2]).Activity == EPhalanxSquadActivity::Gone && UPhalanxSquadLibrary::GetAllSquads(Game.World).Num() == 2);

	int32 Failures = 0;
	UPhalanxMarchAction* Lost = UPhalanxMarchAction::MarchSquadsTo(Game.World, {Squads[0]}, {}, {});
	Lost->OnFailed.StandInBind([&](const FSquads&, const FSquads&) { ++Failures; });
	Lost->Activate();
	check(Failures == 1 && Complained(TEXT("phx_squads_march")));
}

GAME_CHECK(SquadsChangeTheirShapeAndMembers)
{
	const FGame Game;
	const FPhalanxSquad Squad = FormSquadAt(Game, 12, At(0, 0));
	const FAgents Members = UPhalanxSquadLibrary::GetSquadMembers(Game.World, Squad);
	FPhalanxSquadShape Line;
	Line.Files = 6;
	check(Members.Num() == 12 && UPhalanxSquadLibrary::ReshapeSquad(Game.World, Squad, Line) && UPhalanxSquadLibrary::MarchSquads(Game.World, {Squad}, {At(1000, 0)}, {}));
	Game.Run(250);
	FVector2D Place;
	check(StateOf(Game, Squad).Size == FVector2D(120, 600) && UPhalanxSquadLibrary::GetAgentSquad(Game.World, Members[0], Place) == Squad);
	check(IsNear(Game.State(Members[0]).Location, At(1000 + Place.X, Place.Y), 40));

	FPhalanxSquad Part;
	check(UPhalanxSquadLibrary::SplitSquad(Game.World, Squad, {Members[0], Members[1]}, Part) && UPhalanxSquadLibrary::LeaveSquad(Game.World, {Members[2], Members[3]}));
	check(UPhalanxSquadLibrary::JoinSquad(Game.World, {Members[2]}, Part) && StateOf(Game, Part).MemberCount == 3);
	check(UPhalanxSquadLibrary::GetSquadsOfAgents(Game.World, Members) == (FSquads{Part, Squad}));
	check(UPhalanxSquadLibrary::MergeSquads(Game.World, Squad, Part) && StateOf(Game, Squad).MemberCount == 11 && UPhalanxSquadLibrary::GetSquadMembers(Game.World, Part).IsEmpty());
}

GAME_CHECK(LargeAgentsGetTheirFilesAtASpacingOfTheirWidth)
{
	const FGame Game;
	FPhalanxAgentSettings Large;
	Large.Radius = 80;
	FPhalanxSquadShape Line;
	Line.Files = 10;
	FPhalanxSquad Squad;
	check(UPhalanxSquadLibrary::FormSquad(Game.World, Game.Spawn(40, At(0, 0), Large), Line, {}, Squad) && StateOf(Game, Squad).Size.Y == 7 * 160);
	Line.Spacing = FVector2D(160, 160);
	check(UPhalanxSquadLibrary::ReshapeSquad(Game.World, Squad, Line) && StateOf(Game, Squad).Size.Y == 9 * 160);
}
