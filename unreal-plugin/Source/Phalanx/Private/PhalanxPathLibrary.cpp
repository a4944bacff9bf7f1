#include "PhalanxPathLibrary.h"

#include "PhalanxSimulation.h"

namespace Phalanx
{
static PhxWalkerDef ToWalker(const FPhalanxWalker& Walker)
{
	PhxWalkerDef Def = phx::defaults(phx_walker_def_init);
	Def.radius = Walker.Radius;
	Def.movement_kind = static_cast<uint32>(Walker.MovementKind);
	Def.team = ToTeam(Walker.Team);
	return Def;
}

static FPhalanxPath ToPath(const phx::Path& Path, const FPhalanxSpace& Space)
{
	FPhalanxPath Result;
	Result.bReachable = Path.reachable;
	Result.Length = Path.length;
	Result.Points = Space.ToLevel(Path.points);
	return Result;
}

static TArray<bool> ToBools(const std::vector<PhxBool>& Answers)
{
	return ConvertEach(Answers, [](PhxBool Answer) { return Answer != 0; });
}

using FAskAboutTrips = TFunctionRef<PhxResult(FPhalanxSimulation&, const std::vector<phx::Trip>&)>;

static bool AskAboutTrips(const UObject* WorldContextObject, const TArray<FVector>& From, const TArray<FVector>& To, FAskAboutTrips Ask)
{
	return FPhalanxSimulation::RequirePairs(WorldContextObject, TEXT("starts"), From.Num(), TEXT("ends"), To.Num())
		&& FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
		{
			std::vector<phx::Trip> Trips(From.Num());
			for (int32 Index = 0; Index < From.Num(); ++Index)
			{
				Trips[Index] = {Sim.Space.ToLocal2D(From[Index]), Sim.Space.ToLocal2D(To[Index])};
			}
			return Ask(Sim, Trips);
		});
}
}

FPhalanxPath UPhalanxPathLibrary::FindPath(const UObject* WorldContextObject, FVector From, FVector To, FPhalanxWalker Walker)
{
	const TArray<FPhalanxPath> Paths = FindPaths(WorldContextObject, {From}, {To}, Walker);
	return Paths.IsEmpty() ? FPhalanxPath() : Paths[0];
}

TArray<FPhalanxPath> UPhalanxPathLibrary::FindPaths(const UObject* WorldContextObject, const TArray<FVector>& From, const TArray<FVector>& To, FPhalanxWalker Walker)
{
	TArray<FPhalanxPath> Paths;
	Phalanx::AskAboutTrips(WorldContextObject, From, To, [&](FPhalanxSimulation& Sim, const std::vector<phx::Trip>& Trips)
	{
		std::vector<phx::Path> Found;
		const PhxResult Result = phx::Ground(Sim.Get(), Phalanx::ToWalker(Walker)).find_paths(Trips, Found);
		Paths = Phalanx::ConvertEach(Found, [&Sim](const phx::Path& Path) { return Phalanx::ToPath(Path, Sim.Space); });
		return Result;
	});
	return Paths;
}

TArray<bool> UPhalanxPathLibrary::CanReach(const UObject* WorldContextObject, const TArray<FVector>& From, const TArray<FVector>& To, FPhalanxWalker Walker)
{
	std::vector<PhxBool> Answers;
	Phalanx::AskAboutTrips(WorldContextObject, From, To, [&](FPhalanxSimulation& Sim, const std::vector<phx::Trip>& Trips)
	{
		return phx::Ground(Sim.Get(), Phalanx::ToWalker(Walker)).can_reach(Trips, Answers);
	});
	return Phalanx::ToBools(Answers);
}

TArray<bool> UPhalanxPathLibrary::HasLinesOfSight(const UObject* WorldContextObject, const TArray<FVector>& From, const TArray<FVector>& To, float FromHeight, float ToHeight, bool bHillsHide)
{
	PhxSightLineDef Def = phx::defaults(phx_sight_line_def_init);
	Def.from_height = FromHeight;
	Def.to_height = ToHeight;
	Def.hills_hide = bHillsHide;
	std::vector<PhxBool> Answers;
	Phalanx::AskAboutTrips(WorldContextObject, From, To, [&](FPhalanxSimulation& Sim, const std::vector<phx::Trip>& Trips)
	{
		return phx::Ground(Sim.Get()).lines_of_sight(Trips, Answers, Def);
	});
	return Phalanx::ToBools(Answers);
}

TArray<FVector> UPhalanxPathLibrary::FindNearestFreeGround(const UObject* WorldContextObject, const TArray<FVector>& Locations, FPhalanxWalker Walker)
{
	TArray<FVector> Nearest;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		std::vector<PhxVec3> Found;
		const PhxResult Result = phx::Ground(Sim.Get(), Phalanx::ToWalker(Walker)).nearest_free(Sim.Space.ToLocal2D(Locations), Found);
		Nearest = Sim.Space.ToLevel(Found);
		return Result;
	});
	return Nearest;
}

TArray<double> UPhalanxPathLibrary::GetGroundHeights(const UObject* WorldContextObject, const TArray<FVector>& Locations)
{
	TArray<double> Heights;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		std::vector<float> Found;
		const PhxResult Result = phx::Ground(Sim.Get()).heights(Sim.Space.ToLocal2D(Locations), Found);
		Heights = Phalanx::ConvertEach(Found, [&Sim](float Height) { return Sim.Space.Origin.z + Height; });
		return Result;
	});
	return Heights;
}

bool UPhalanxPathLibrary::PrepareRoutes(const UObject* WorldContextObject, FPhalanxWalker Walker)
{
	const PhxWalkerDef Def = Phalanx::ToWalker(Walker);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_routes_prepare(Sim.Get(), &Def); });
}
