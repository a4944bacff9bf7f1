#pragma once

#include "CoreMinimal.h"
#include "Engine/EngineBaseTypes.h"

enum ECollisionChannel { ECC_WorldStatic, ECC_WorldDynamic };
enum ESceneDepthPriorityGroup { SDPG_World, SDPG_Foreground };

namespace EWorldType { enum Type { None, Game, Editor, PIE }; }
namespace EEndPlayReason { enum Type { Destroyed, LevelTransition, EndPlayInEditor, RemovedFromWorld, Quit }; }
namespace EComponentMobility { enum Type { Static, Stationary, Movable }; }
namespace ECollisionEnabled { enum Type { NoCollision, QueryOnly }; }
