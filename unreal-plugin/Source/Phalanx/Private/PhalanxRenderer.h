#pragma once

#include "PhalanxAnimation.h"
#include "PhalanxFogTexture.h"
#include "PhalanxInstances.h"
#include "PhalanxTypes.h"

class FPhalanxFrame;
class FPhalanxSimulation;
class UPhalanxSettings;

/** Draws agents and projectiles from the stepper's frame, with one instanced mesh for each look and team. It needs no entities. */
class FPhalanxRenderer
{
public:
	explicit FPhalanxRenderer(FPhalanxSimulation& InSimulation) : Simulation(InSimulation) {}
	void Configure(const UPhalanxSettings& Settings);

	/** The name is for the log. */
	void SetLook(uint32 Archetype, const FString& Name, const FPhalanxLook& Look);
	bool HasLook(uint32 Archetype) const { return Kinds.count(Archetype) > 0; }

	void SetTeamColor(PhxTeam Team, const FLinearColor& Color);
	void SetSelection(const TArray<FPhalanxAgent>& Agents);
	const TArray<FPhalanxAgent>& GetSelection() const { return Selection; }
	UTexture2D* CreateFogTexture(int32 Columns, int32 Rows);

	/** Ids and ticks may mean something else now. */
	void NoteRestore();

	/** Once in each frame of the game. */
	void Draw();

private:
	/** An agent that is drawn. */
	struct FFigure
	{
		PhxAgentId Id = 0;
		int32 Row = INDEX_NONE;
		FPhalanxAnimation Animation;
		FPhalanxInstanceData Data;
		bool bDataChanged = true;
	};

	/** The agents of one look and team. A figure keeps its place, unless it is the last and fills a gap. */
	struct FTeam
	{
		TArray<FFigure> Figures;
		FPhalanxInstances Bodies;

		/** As the look's. */
		std::map<int32, FPhalanxInstances> Projectiles;

		/** The frame that the transforms were last sent from. */
		uint32 DrawnFrame = 0;

		/** Whether they change from one frame of the game to the next. */
		bool bMoves = false;
		bool bNeedsTransforms = false;
		bool bNeedsData = false;
	};

	struct FKind
	{
		FString Name;
		FPhalanxLook Look;
		std::map<PhxTeam, FTeam> Teams;

		/** What the log has been told is missing. */
		TArray<EPhalanxClip> MissingClips;
		bool bLacksBody = false;
		bool bLacksProjectile = false;
	};

	void ForEachTeam(TFunctionRef<void(FKind&, PhxTeam, FTeam&)> Visit);
	FLinearColor GetTeamColor(PhxTeam Team) const;

	/** Gives false if there is no actor to hold the component. */
	bool Prepare(FPhalanxInstances& Instances, const FKind& Kind, PhxTeam Team, const FPhalanxMesh& Mesh, int32 FloatsPerInstance);
	static void DestroyComponents(FKind& Kind);

	void MatchFigures(const FPhalanxFrame& Frame);
	void Animate(const FPhalanxFrame& Frame, const FKind& Kind, PhxTeam Team, FTeam& Members) const;
	void DrawBodies(const FPhalanxFrame& Frame, FKind& Kind, PhxTeam Team, FTeam& Members);
	static void UploadData(FKind& Kind, FTeam& Members, bool bAll);
	void DrawProjectiles(const FPhalanxFrame& Frame);

	FPhalanxSimulation& Simulation;
	std::map<uint32, FKind> Kinds;
	std::map<PhxTeam, FLinearColor> TeamColors;
	TArray<FPhalanxAgent> Selection;
	TSet<FPhalanxAgent> Selected;
	FPhalanxFogTexture Fog;
	TWeakObjectPtr<AActor> Actor;

	/** For each row of the frame, whether it has a figure. */
	phx::Bytes HasFigure;

	/** The frame that the figures match, or zero if they must be looked at again. */
	uint32 MatchedFrame = 0;
	bool bMarkRenderStateDirty = true;
};
