#include "PhalanxRenderer.h"

#include "Engine/StaticMesh.h"
#include "Engine/Texture2D.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "Materials/MaterialInterface.h"
#include "PhalanxParallel.h"
#include "PhalanxSettings.h"
#include "PhalanxSimulation.h"
#include "PhalanxSubsystem.h"

namespace Phalanx
{
static constexpr int32 FloatsPerFigure = sizeof(FPhalanxInstanceData) / sizeof(float);

static const TCHAR* NameOf(EPhalanxClip Clip)
{
	static const TCHAR* const Names[] = {TEXT("Idle"), TEXT("Walk"), TEXT("Run"), TEXT("Wind Up"), TEXT("Hit"), TEXT("Dying")};
	return Names[static_cast<int32>(Clip)];
}

/** It points the way that it flies. */
static FTransform Interpolate(const PhxProjectile& Projectile, float Alpha)
{
	const FVector Before = ToVector(Projectile.previous_position);
	const FVector Flown = ToVector(Projectile.position) - Before;
	const FVector Heading = Flown == FVector::ZeroVector ? ToVector(Projectile.destination) - Before : Flown;
	return FTransform(Heading.Rotation(), Before + Flown * Alpha);
}
}

void FPhalanxRenderer::Configure(const UPhalanxSettings& Settings)
{
	bMarkRenderStateDirty = Settings.bMarkRenderStateDirty;
	for (int32 Team = 0; Team < Settings.TeamColors.Num(); ++Team)
	{
		SetTeamColor(static_cast<PhxTeam>(Team), Settings.TeamColors[Team]);
	}
}

void FPhalanxRenderer::SetLook(uint32 Archetype, const FString& Name, const FPhalanxLook& Look)
{
	FKind& Kind = Kinds[Archetype];
	DestroyComponents(Kind);
	Kind = FKind();
	Kind.Name = Name;
	Kind.Look = Look;
	MatchedFrame = 0;

	TArray<FPhalanxMesh> Meshes = Look.Projectiles;
	Meshes.Add(Look.Body);
	for (const FPhalanxMesh& Mesh : Meshes)
	{
		Simulation.Subsystem.DrawnObjects.AddUnique(Mesh.Mesh.Get());
		Simulation.Subsystem.DrawnObjects.AddUnique(Mesh.Material.Get());
	}
}

void FPhalanxRenderer::DestroyComponents(FKind& Kind)
{
	for (auto& Team : Kind.Teams)
	{
		Team.second.Bodies.Destroy();
		for (auto& Weapon : Team.second.Projectiles)
		{
			Weapon.second.Destroy();
		}
	}
}

void FPhalanxRenderer::SetTeamColor(PhxTeam Team, const FLinearColor& Color)
{
	TeamColors.insert_or_assign(Team, Color);
	MatchedFrame = 0;
	ForEachTeam([Team, &Color](FKind& Kind, PhxTeam Other, FTeam& Members)
	{
		if (Other == Team)
		{
			Members.Bodies.SetColor(Kind.Look.TeamColorParameter, Color);
			for (auto& Weapon : Members.Projectiles)
			{
				Weapon.second.SetColor(Kind.Look.TeamColorParameter, Color);
			}
		}
	});
}

FLinearColor FPhalanxRenderer::GetTeamColor(PhxTeam Team) const
{
	static const FLinearColor Defaults[] = {
		FLinearColor(0.03f, 0.15f, 0.9f), FLinearColor(0.9f, 0.04f, 0.03f), FLinearColor(0.04f, 0.6f, 0.08f), FLinearColor(0.95f, 0.7f, 0.03f),
		FLinearColor(0.4f, 0.05f, 0.7f), FLinearColor(0.95f, 0.25f, 0.02f), FLinearColor(0.03f, 0.65f, 0.7f), FLinearColor(0.95f, 0.3f, 0.55f),
	};
	const auto Found = TeamColors.find(Team);
	if (Found != TeamColors.end())
	{
		return Found->second;
	}
	return Team == PHX_TEAM_UNAFFILIATED ? FLinearColor(1.f, 1.f, 1.f) : Defaults[Team % UE_ARRAY_COUNT(Defaults)];
}

void FPhalanxRenderer::SetSelection(const TArray<FPhalanxAgent>& Agents)
{
	Selection = Agents;
	Selected = TSet<FPhalanxAgent>(Agents);
	MatchedFrame = 0;
}

UTexture2D* FPhalanxRenderer::CreateFogTexture(int32 Columns, int32 Rows)
{
	const UObject* Old = Fog.Get();
	Simulation.Subsystem.DrawnObjects.RemoveAll([Old](const UObject* Object) { return Object == Old; });
	UTexture2D* Texture = Fog.Create(Columns, Rows);
	Simulation.Subsystem.DrawnObjects.Add(Texture);
	return Texture;
}

void FPhalanxRenderer::NoteRestore()
{
	ForEachTeam([](FKind&, PhxTeam, FTeam& Members)
	{
		Members.Figures.Reset();
		Members.bNeedsTransforms = true;
	});
}

void FPhalanxRenderer::ForEachTeam(TFunctionRef<void(FKind&, PhxTeam, FTeam&)> Visit)
{
	for (auto& Kind : Kinds)
	{
		for (auto& Team : Kind.second.Teams)
		{
			Visit(Kind.second, Team.first, Team.second);
		}
	}
}

bool FPhalanxRenderer::Prepare(FPhalanxInstances& Instances, const FKind& Kind, PhxTeam Team, const FPhalanxMesh& Mesh, int32 FloatsPerInstance)
{
	if (!Actor.IsValid())
	{
		FActorSpawnParameters Parameters;
		Parameters.ObjectFlags |= RF_Transient;
		Actor = Simulation.Subsystem.GetWorld()->SpawnActor<AActor>(Parameters);
	}
	if (Actor.IsValid())
	{
		Instances.Create(*Actor.Get(), Mesh, FloatsPerInstance);
		Instances.SetColor(Kind.Look.TeamColorParameter, GetTeamColor(Team));
	}
	return Instances.Exists();
}

void FPhalanxRenderer::Draw()
{
	if ((Kinds.empty() && Fog.Get() == nullptr) || Simulation.Subsystem.GetWorld()->GetNetMode() == NM_DedicatedServer)
	{
		return;
	}

	PHALANX_SCOPE(Draw);
	const FPhalanxFrame& Frame = Simulation.Stepper.GetFrame();
	if (MatchedFrame != Frame.Number)
	{
		MatchedFrame = Frame.Number;
		MatchFigures(Frame);
		ForEachTeam([&](FKind& Kind, PhxTeam Team, FTeam& Members) { Animate(Frame, Kind, Team, Members); });
		Fog.Update(Frame.FogCells);
	}

	[[maybe_unused]] int32 FigureCount = 0;
	ForEachTeam([&](FKind& Kind, PhxTeam Team, FTeam& Members)
	{
		DrawBodies(Frame, Kind, Team, Members);
		FigureCount += Members.Figures.Num();
	});
	DrawProjectiles(Frame);
	SET_DWORD_STAT(STAT_PhalanxInstances, static_cast<uint32>(FigureCount));
}

void FPhalanxRenderer::MatchFigures(const FPhalanxFrame& Frame)
{
	HasFigure.assign(Frame.Num(), 0);
	ForEachTeam([&](FKind& Kind, PhxTeam Team, FTeam& Members)
	{
		// From the end, so that the figure that fills a gap has been looked at.
		TArray<FFigure>& Figures = Members.Figures;
		for (int32 Index = Figures.Num() - 1; Index >= 0; --Index)
		{
			const int32 Row = Frame.FindRow(Figures[Index].Id, Figures[Index].Row);
			if (Row != INDEX_NONE && !Frame.IsHidden(Row) && Frame.States[Row].team == Team)
			{
				Figures[Index].Row = Row;
				HasFigure[Row] = 1;
				continue;
			}
			Figures[Index] = Figures.Last();
			Figures[Index].bDataChanged = true;
			Figures.Pop();
			Members.bNeedsTransforms = true;
		}
	});

	for (int32 Row = 0; Row < Frame.Num(); ++Row)
	{
		const PhxAgentState& State = Frame.States[Row];
		const auto Kind = HasFigure[Row] != 0 || Frame.IsHidden(Row) ? Kinds.end() : Kinds.find(State.archetype);
		if (Kind == Kinds.end())
		{
			continue;
		}
		if (!Kind->second.Look.Body.Mesh)
		{
			UE_CLOG(!Kind->second.bLacksBody, LogPhalanx, Warning, TEXT("The look of %s has no mesh, so its agents are not drawn. Set one, or turn Draw off in the trait."), *Kind->second.Name);
			Kind->second.bLacksBody = true;
			continue;
		}
		FTeam& Members = Kind->second.Teams[State.team];
		FFigure& Figure = Members.Figures.AddDefaulted_GetRef();
		Figure.Id = State.id;
		Figure.Row = Row;
		Members.bNeedsTransforms = true;
	}
}

void FPhalanxRenderer::Animate(const FPhalanxFrame& Frame, const FKind& Kind, PhxTeam Team, FTeam& Members) const
{
	const FPhalanxDrawTime Time{Simulation.Subsystem.GetWorld()->GetTimeSeconds(), Frame.Tick - 1.0 + Simulation.Clock.alpha(), 1.0 / Frame.TickRate};
	const FLinearColor Color = GetTeamColor(Team);
	Phalanx::ParallelForInBlocks(Members.Figures.Num(), [&](int32 Index)
	{
		FFigure& Figure = Members.Figures[Index];
		const PhxAgentState& State = Frame.States[Figure.Row];
		const PhxCombatState& Combat = Frame.Combat[Figure.Row];
		const float WithoutHealth = State.activity == PHX_ACTIVITY_DYING ? 0.f : 1.f;
		FPhalanxInstanceData Data;
		Figure.Animation.Update(Kind.Look, State, Combat, Time, Data);
		Data.Red = Color.R;
		Data.Green = Color.G;
		Data.Blue = Color.B;
		Data.Health = Combat.max_health > 0 ? static_cast<float>(Combat.health) / static_cast<float>(Combat.max_health) : WithoutHealth;
		Data.Selected = Selected.Contains(Phalanx::ToAgent(Figure.Id)) ? 1.f : 0.f;
		Figure.bDataChanged = Figure.bDataChanged || !(Data == Figure.Data);
		Figure.Data = Data;
	});

	// Those who have just stopped were last drawn short of their ends, and a frame that was never drawn may have moved others.
	Members.bMoves = false;
	for (const FFigure& Figure : Members.Figures)
	{
		Members.bMoves = Members.bMoves || !Frame.IsAtRest(Figure.Row);
		Members.bNeedsTransforms = Members.bNeedsTransforms || Frame.Histories[Figure.Row].ChangedInFrame >= Members.DrawnFrame;
	}
	Members.bNeedsData = true;
}

void FPhalanxRenderer::DrawBodies(const FPhalanxFrame& Frame, FKind& Kind, PhxTeam Team, FTeam& Members)
{
	FPhalanxInstances& Bodies = Members.Bodies;
	const bool bIsNew = !Bodies.Exists();
	if (bIsNew && (Members.Figures.IsEmpty() || !Prepare(Bodies, Kind, Team, Kind.Look.Body, Phalanx::FloatsPerFigure)))
	{
		return;
	}

	if (std::exchange(Members.bNeedsTransforms, false) || Members.bMoves || bIsNew)
	{
		const float Alpha = Simulation.Clock.alpha();
		Bodies.Transforms.SetNum(Members.Figures.Num());
		Phalanx::ParallelForInBlocks(Members.Figures.Num(), [&](int32 Index)
		{
			Bodies.Transforms[Index] = Kind.Look.Body.Transform * Frame.Interpolate(Members.Figures[Index].Row, Alpha, phx::Point());
		});
		Bodies.UploadTransforms(Phalanx::ToVector(Simulation.Space.Origin));
		Members.DrawnFrame = Frame.Number;
	}
	if (std::exchange(Members.bNeedsData, false) || bIsNew)
	{
		UploadData(Kind, Members, bIsNew);
	}
	Bodies.Submit(bMarkRenderStateDirty);
}

void FPhalanxRenderer::UploadData(FKind& Kind, FTeam& Members, bool bAll)
{
	for (int32 Index = 0; Index < Members.Figures.Num(); ++Index)
	{
		FFigure& Figure = Members.Figures[Index];
		if (!std::exchange(Figure.bDataChanged, false) && !bAll)
		{
			continue;
		}
		float Floats[Phalanx::FloatsPerFigure];
		FMemory::Memcpy(Floats, &Figure.Data, sizeof(Floats));
		Members.Bodies.UploadData(Index, TConstArrayView<float>(Floats, Phalanx::FloatsPerFigure));

		const EPhalanxClip Clip = Figure.Animation.GetClip();
		if (!Kind.Look.Clips.IsEmpty() && !Kind.Look.Clips.Contains(Clip) && !Kind.MissingClips.Contains(Clip))
		{
			Kind.MissingClips.Add(Clip);
			UE_LOG(LogPhalanx, Warning, TEXT("The look of %s has no clip %s, so Idle plays in its place."), *Kind.Name, Phalanx::NameOf(Clip));
		}
	}
}

void FPhalanxRenderer::DrawProjectiles(const FPhalanxFrame& Frame)
{
	for (const PhxProjectile& Projectile : Frame.Projectiles)
	{
		const auto Found = Kinds.find(Projectile.archetype);
		if (Found == Kinds.end())
		{
			continue;
		}
		FKind& Kind = Found->second;
		const int32 Weapon = FMath::Min(static_cast<int32>(Projectile.weapon), Kind.Look.Projectiles.Num() - 1);
		if (Weapon >= 0 && Kind.Look.Projectiles[Weapon].Mesh)
		{
			Kind.Teams[Projectile.team].Projectiles[Weapon].Transforms.Add(Kind.Look.Projectiles[Weapon].Transform * Phalanx::Interpolate(Projectile, Simulation.Clock.alpha()));
		}
		else if (!std::exchange(Kind.bLacksProjectile, true))
		{
			UE_LOG(LogPhalanx, Warning, TEXT("The look of %s has no projectile mesh for weapon %u, so its shots are not drawn."), *Kind.Name, Projectile.weapon);
		}
	}

	ForEachTeam([this](FKind& Kind, PhxTeam Team, FTeam& Members)
	{
		for (auto& Weapon : Members.Projectiles)
		{
			FPhalanxInstances& Instances = Weapon.second;
			if (Instances.Exists() || Prepare(Instances, Kind, Team, Kind.Look.Projectiles[Weapon.first], 0))
			{
				Instances.UploadTransforms(Phalanx::ToVector(Simulation.Space.Origin));
				Instances.Submit(bMarkRenderStateDirty);
			}
			Instances.Transforms.Reset();
		}
	});
}
