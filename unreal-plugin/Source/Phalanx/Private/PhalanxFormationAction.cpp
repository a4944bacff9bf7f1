#include "PhalanxFormationAction.h"

#include "PhalanxLevel.h"
#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"

/** A node's inputs and results. Agents are held by id, so they outlast any entity. */
struct FPhalanxFormationJob
{
	phx::FormationRequest Request;
	PhxFormationDef Def = phx::defaults(phx_formation_def_init);
	phx::Agents Selection;
	FVector Center = FVector::ZeroVector;
	phx::Bytes Ranks;

	/** Custom slots about the center, or a line in the level. */
	TArray<FVector> Points;
	FPhalanxTraceSettings Traces;
	FPhalanxVisualization Visualization;

	TArray<FPhalanxAgent> ValidAgents;
	TArray<FVector> Locations;
};

UPhalanxFormationAction* UPhalanxFormationAction::Create(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const FVector& Center, const FPhalanxShape& Shape, const FPhalanxVisualization& Visualization,
	EPhalanxAssignmentMode AssignmentMode, int32 MaxTicksToComplete, EPhalanxBoundMode BoundMode, float SizeMultiplier)
{
	UPhalanxFormationAction* Action = Make<UPhalanxFormationAction>(WorldContextObject, Agents.Num());
	if (Action == nullptr)
	{
		return nullptr;
	}

	Action->Job = MakeShared<FPhalanxFormationJob>();
	Action->Job->Selection = Phalanx::ToIds(Agents);
	Action->Job->Center = Center;
	Action->Job->Ranks = Phalanx::ToBytes(Shape.Ranks);
	Action->Job->Traces = Shape.Traces;
	Action->Job->Visualization = Visualization;

	PhxFormationDef& Def = Action->Job->Def;
	Def.direction = Phalanx::ToVec2(Shape.Direction);
	Def.spacing = Phalanx::ToVec2(Shape.Spacing);
	Def.offset = Phalanx::ToVec2(Shape.Offset);
	Def.keep_rotation = Shape.KeepRotation;
	Def.may_grow = Shape.bMayGrow;
	Def.in_background = Shape.bInBackground;
	Def.assignment = AssignmentMode == EPhalanxAssignmentMode::KeepFormation ? PHX_ASSIGNMENT_KEEP : PHX_ASSIGNMENT_REFORM;
	Def.size_from = BoundMode == EPhalanxBoundMode::FromAvoidance ? PHX_SIZE_FROM_AVOIDANCE : PHX_SIZE_FROM_COLLIDER;
	Def.size_multiplier = SizeMultiplier;
	Def.max_ticks = static_cast<uint32>(FMath::Clamp(MaxTicksToComplete, 0, 100000));
	return Action;
}

// NOLINTBEGIN(performance-unnecessary-value-param): a Blueprint pin that is a reference cannot be left unconnected.
UPhalanxFormationAction* UPhalanxFormationAction::GenerateGridFormation(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FVector Center, FPhalanxGridShape Shape, FPhalanxVisualization Visualization,
	EPhalanxAssignmentMode AssignmentMode, int32 MaxTicksToComplete, EPhalanxBoundMode BoundMode, float SizeMultiplier)
{
	UPhalanxFormationAction* Action = Create(WorldContextObject, Agents, Center, Shape, Visualization, AssignmentMode, MaxTicksToComplete, BoundMode, SizeMultiplier);
	if (Action)
	{
		Action->Job->Def.shape = PHX_SHAPE_GRID;
		Action->Job->Def.region = Phalanx::ToVec2(Shape.Region);
	}
	return Action;
}

UPhalanxFormationAction* UPhalanxFormationAction::GenerateCircularFormation(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FVector Center, FPhalanxCircleShape Shape, FPhalanxVisualization Visualization,
	EPhalanxAssignmentMode AssignmentMode, int32 MaxTicksToComplete, EPhalanxBoundMode BoundMode, float SizeMultiplier)
{
	UPhalanxFormationAction* Action = Create(WorldContextObject, Agents, Center, Shape, Visualization, AssignmentMode, MaxTicksToComplete, BoundMode, SizeMultiplier);
	if (Action)
	{
		PhxFormationDef& Def = Action->Job->Def;
		Def.shape = PHX_SHAPE_CIRCLE;
		Def.inner_radius = Shape.InnerRadius;
		Def.outer_radius = Shape.OuterRadius;
		Def.sector_angle = Shape.SectorAngle;
		Def.segments = static_cast<uint32>(Shape.Segments);
		Def.polygon_rotation = Shape.PolygonRotation;
	}
	return Action;
}

UPhalanxFormationAction* UPhalanxFormationAction::GenerateTriangleFormation(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FVector Center, FPhalanxTriangleShape Shape, FPhalanxVisualization Visualization,
	EPhalanxAssignmentMode AssignmentMode, int32 MaxTicksToComplete, EPhalanxBoundMode BoundMode, float SizeMultiplier)
{
	UPhalanxFormationAction* Action = Create(WorldContextObject, Agents, Center, Shape, Visualization, AssignmentMode, MaxTicksToComplete, BoundMode, SizeMultiplier);
	if (Action)
	{
		Action->Job->Def.shape = PHX_SHAPE_TRIANGLE;
		Action->Job->Def.region = Phalanx::ToVec2(Shape.Region);
	}
	return Action;
}

UPhalanxFormationAction* UPhalanxFormationAction::GenerateCustomFormation(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FVector Center, FPhalanxCustomShape Shape, FPhalanxVisualization Visualization,
	EPhalanxAssignmentMode AssignmentMode, int32 MaxTicksToComplete, EPhalanxBoundMode BoundMode, float SizeMultiplier)
{
	UPhalanxFormationAction* Action = Create(WorldContextObject, Agents, Center, Shape, Visualization, AssignmentMode, MaxTicksToComplete, BoundMode, SizeMultiplier);
	if (Action)
	{
		Action->Job->Def.shape = PHX_SHAPE_SLOTS;
		Action->Job->Points = Shape.Slots;
	}
	return Action;
}

UPhalanxFormationAction* UPhalanxFormationAction::GenerateLineFormation(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, const TArray<FVector>& Line, FPhalanxShape Shape, FPhalanxVisualization Visualization,
	EPhalanxAssignmentMode AssignmentMode, int32 MaxTicksToComplete, EPhalanxBoundMode BoundMode, float SizeMultiplier)
{
	UPhalanxFormationAction* Action = Create(WorldContextObject, Agents, Line.IsEmpty() ? FVector::ZeroVector : Line[0], Shape, Visualization, AssignmentMode, MaxTicksToComplete, BoundMode, SizeMultiplier);
	if (Action)
	{
		Action->Job->Def.shape = PHX_SHAPE_POLYLINE;
		Action->Job->Points = Line;
	}
	return Action;
}

// NOLINTEND(performance-unnecessary-value-param)

bool UPhalanxFormationAction::Start(FPhalanxSimulation& Simulation)
{
	FPhalanxLevel Level(*Simulation.Subsystem.GetWorld(), Simulation.Space, Job->Traces);
	PhxFormationDef Def = Job->Def;
	Def.center = Simulation.Space.ToLocal(Job->Center);
	const std::vector<PhxVec3> Points = (Def.shape == PHX_SHAPE_POLYLINE ? Simulation.Space : FPhalanxSpace()).ToLocal(Job->Points);
	Def.points = Points.data();
	Def.point_count = Points.size();
	Def.ranks = Job->Ranks.data();
	Def.rank_count = Job->Ranks.size();
	if (Job->Traces.bTraceGround || Job->Traces.bTraceObstacles)
	{
		Def.trace = &FPhalanxLevel::TraceBatch;
		Def.trace_user = &Level;
	}
	return Simulation.Check(Job->Request.start(Simulation.World, Def, Job->Selection, Simulation.GetScope()));
}

UPhalanxAsyncAction::EProgress UPhalanxFormationAction::Poll(FPhalanxSimulation& Simulation)
{
	const PhxResult Result = Job->Request.poll(Simulation.World);
	if (Result == PHX_PENDING)
	{
		return EProgress::Pending;
	}
	if (!Simulation.Check(Result))
	{
		return EProgress::Failed;
	}

	Describe(Simulation);
	Draw(Simulation);
	phx::Agents Placed;
	std::vector<PhxVec3> Goals;
	const bool bTaken = Simulation.Check(Job->Request.take(Simulation.World, Placed, Goals));
	Job->ValidAgents = Phalanx::ToAgents(Placed);
	Job->Locations = Simulation.Space.ToLevel(Goals);
	return bTaken ? EProgress::Completed : EProgress::Failed;
}

void UPhalanxFormationAction::Describe(FPhalanxSimulation& Simulation)
{
	PhxFormationState State{};
	Simulation.Check(phx_formation_read(Simulation.Get(), Job->Request.handle(), &State, sizeof(State)));
	bGrew = State.grew != 0;

	std::vector<PhxSlotNumber> Numbers(State.agent_count);
	Simulation.Check(phx::collect(Numbers, [&](PhxSlotNumber* Out, size_t Room, size_t* Count)
	{
		return phx_formation_read_slots(Simulation.Get(), Job->Request.handle(), Out, sizeof(PhxSlotNumber), Room, Count);
	}));
	SlotRows = Phalanx::ConvertEach(Numbers, [](const PhxSlotNumber& Number) { return static_cast<int32>(Number.row); });
	SlotFiles = Phalanx::ConvertEach(Numbers, [](const PhxSlotNumber& Number) { return static_cast<int32>(Number.file); });
}

void UPhalanxFormationAction::Draw(FPhalanxSimulation& Simulation) const
{
	const FPhalanxVisualization& Style = Job->Visualization;
	const PhxDebugKinds Kinds = (Style.bDrawSlots ? PHX_DEBUG_SLOT : 0) | (Style.bDrawFootprints ? PHX_DEBUG_FOOTPRINT : 0) | (Style.bDrawAssignments ? PHX_DEBUG_ASSIGNMENT : 0);
	if (Kinds != 0)
	{
		std::vector<PhxDebugLine> Lines;
		Simulation.Check(phx::collect(Lines, [&](PhxDebugLine* Out, size_t Room, size_t* Count)
		{
			return phx_formation_debug_lines(Simulation.Get(), Job->Request.handle(), Kinds, Out, sizeof(PhxDebugLine), Room, Count);
		}));
		FPhalanxLevel::Draw(Simulation, Lines, Style.Color, Style.Duration, Style.Thickness);
	}
}

void UPhalanxFormationAction::Broadcast(bool bCompleted)
{
	(bCompleted ? OnCompleted : OnFailed).Broadcast(Job->ValidAgents, Job->Locations);
}

void UPhalanxFormationAction::Abandon(FPhalanxSimulation& Simulation)
{
	Job->Request.cancel(Simulation.World);
}

bool UPhalanxFormationAction::Recover(FPhalanxSimulation& Simulation)
{
	return !Job->Request.survives_restore(Simulation.World);
}

bool UPhalanxFormationAction::IsOverdue(FPhalanxSimulation& Simulation) const
{
	return Job->Request.is_late(Simulation.World);
}
