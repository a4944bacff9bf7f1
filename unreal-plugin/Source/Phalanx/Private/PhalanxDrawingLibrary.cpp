#include "PhalanxDrawingLibrary.h"

#include "PhalanxSimulation.h"

// NOLINTNEXTLINE(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
void UPhalanxDrawingLibrary::RegisterLook(const UObject* WorldContextObject, FName LookName, FPhalanxLook Look)
{
	if (FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject, EPhalanxWait::No))
	{
		const uint32 Archetype = Phalanx::ArchetypeOf(LookName.ToString());
		Simulation->Entities.Exempt(Archetype);
		Simulation->Renderer.SetLook(Archetype, LookName.ToString(), Look);
	}
}

void UPhalanxDrawingLibrary::SetSelectedAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	if (FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject, EPhalanxWait::No))
	{
		Simulation->Renderer.SetSelection(Agents);
	}
}

TArray<FPhalanxAgent> UPhalanxDrawingLibrary::GetSelectedAgents(const UObject* WorldContextObject)
{
	const FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject, EPhalanxWait::No);
	return Simulation ? Simulation->Renderer.GetSelection() : TArray<FPhalanxAgent>();
}

void UPhalanxDrawingLibrary::SetTeamColor(const UObject* WorldContextObject, int32 Team, FLinearColor Color)
{
	if (FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject, EPhalanxWait::No))
	{
		Simulation->Renderer.SetTeamColor(Phalanx::ToTeam(Team), Color);
	}
}

bool UPhalanxDrawingLibrary::SetViewingTeam(const UObject* WorldContextObject, int32 Team)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	if (Simulation == nullptr || Team < -1 || Team > 255)
	{
		return Simulation && Simulation->Fail(FString::Printf(TEXT("The viewing team is %d, but must be from -1 to 255."), Team));
	}
	FPhalanxView View = Simulation->Stepper.GetView();
	View.Team = Phalanx::ToTeamOrAny(Team);
	Simulation->Stepper.SetView(View);
	return true;
}

UTexture2D* UPhalanxDrawingLibrary::CreateFogTexture(const UObject* WorldContextObject, FVector Center, int32 Columns, int32 Rows)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject);
	if (Simulation == nullptr)
	{
		return nullptr;
	}
	if (FMath::Min(Columns, Rows) < 1 || FMath::Max(Columns, Rows) > PHX_MAX_MAP_SIDE)
	{
		Simulation->Fail(FString::Printf(TEXT("The fog texture would have %d by %d cells, but each side must have 1 to 4,096."), Columns, Rows));
		return nullptr;
	}
	FPhalanxView View = Simulation->Stepper.GetView();
	View.FogCenter = Simulation->Space.ToLocal2D(Center);
	View.FogColumns = Columns;
	View.FogRows = Rows;
	Simulation->Stepper.SetView(View);
	return Simulation->Renderer.CreateFogTexture(Columns, Rows);
}

bool UPhalanxDrawingLibrary::GetFogTextureBounds(const UObject* WorldContextObject, FVector& Corner, FVector2D& Size)
{
	FPhalanxSimulation* Simulation = FPhalanxSimulation::FindForNode(WorldContextObject, EPhalanxWait::No);
	if (Simulation == nullptr)
	{
		return false;
	}
	const FPhalanxFrame& Frame = Simulation->Stepper.GetFrame();
	const FPhalanxView& View = Simulation->Stepper.GetView();
	Corner = Simulation->Space.ToLevel(PhxVec3{Frame.FogCorner.x, Frame.FogCorner.y, 0.f});
	Size = FVector2D(static_cast<double>(Frame.FogCellSize) * View.FogColumns, static_cast<double>(Frame.FogCellSize) * View.FogRows);
	return View.FogColumns > 0;
}
