#pragma once

#include "CoreMinimal.h"
#include "PhalanxCommandKind.generated.h"

/** What a command in a packet does. */
UENUM(BlueprintType)
enum class EPhalanxCommandKind : uint8
{
	Spawn,
	Remove,
	Kill,
	Change,
	Move,
	Stop,
	Hold,
	Teleport,
	Displace,
	Drive,
	SetMap,
	PatchCells,
	AddObstacle,
	RemoveObstacle,
	SetTeamAttitude,
	SetAttitudeSolver,
	RequestFormation,
	CancelFormation,
	SetGrudge,
	SetAgentSolvers,
	RegisterSources,
	Report,
	Chase,
	Patrol,
	MixChecksum,
	AddPeer,
	RemovePeer,
	PrepareRoutes,
	Hit,
	HitArea,
	SetDamageTable,
	SetFog,
	ShareVision,
	Reveal,
	Guard,
	FormSquad,
	DisbandSquads,
	MarchSquads,
	HaltSquads,
	ReshapeSquad,
	JoinSquad,
	LeaveSquad,
	SplitSquad,
	MergeSquads,
	AttackWithSquads
};
