#include "PhalanxConvert.h"

#include "Engine/World.h"
#include "PhalanxAgentSettings.h"
#include "PhalanxOrderSettings.h"

static_assert(static_cast<int32>(EPhalanxAttitude::Friendly) == PHX_ATTITUDE_FRIENDLY && static_cast<int32>(EPhalanxAttitude::Hostile) == PHX_ATTITUDE_HOSTILE);
static_assert(static_cast<int32>(EPhalanxActivity::InRank) == PHX_ACTIVITY_IN_RANK);
static_assert(static_cast<int32>(EPhalanxSense::Team) == PHX_SENSE_TEAM);

namespace Phalanx
{
PhxVec2 ToFacing(const FVector& Direction)
{
	const PhxVec2 Facing = ToVec2(Direction);
	return FMath::Abs(Facing.x) + FMath::Abs(Facing.y) < 1e-6f ? PhxVec2{1.f, 0.f} : Facing;
}

FPhalanxAgent ToAgent(PhxAgentId Id)
{
	FPhalanxAgent Agent;
	Agent.Id = static_cast<int64>(Id);
	return Agent;
}

TArray<FPhalanxAgent> ToAgents(const phx::Agents& Ids)
{
	TArray<FPhalanxAgent> Agents;
	Agents.Reserve(static_cast<int32>(Ids.size()));
	for (const PhxAgentId Id : Ids)
	{
		Agents.Add(ToAgent(Id));
	}
	return Agents;
}

phx::Agents ToIds(const TArray<FPhalanxAgent>& Agents)
{
	phx::Agents Ids;
	Ids.reserve(Agents.Num());
	for (const FPhalanxAgent& Agent : Agents)
	{
		Ids.push_back(ToId(Agent));
	}
	return Ids;
}

uint64 KeyOf(const FString& Name)
{
	// Names keep the case of their first use, which can differ between machines.
	const FTCHARToUTF8 Text(*UWorld::RemovePIEPrefix(Name).ToLower());
	return phx::key_of(Text.Get(), Text.Length());
}

EPhalanxSense ToSense(PhxSense Sense, int32& OutCustomSense)
{
	const bool bCustom = Sense >= PHX_SENSE_FIRST_CUSTOM;
	OutCustomSense = bCustom ? static_cast<int32>(Sense - PHX_SENSE_FIRST_CUSTOM) : 0;
	return bCustom ? EPhalanxSense::Custom : static_cast<EPhalanxSense>(Sense);
}

FPhalanxEvent ToEvent(const PhxEvent& Event)
{
	FPhalanxEvent Result;
	Result.Agent = ToAgent(Event.agent);
	Result.Other = ToAgent(Event.other);
	Result.Tick = static_cast<int32>(Event.tick);
	Result.Value = static_cast<int64>(Event.value);
	Result.Peer = Event.peer == PHX_NO_PEER ? -1 : static_cast<int32>(Event.peer);
	if (Event.kind == PHX_EVENT_SENSED || Event.kind == PHX_EVENT_LOST || Event.kind == PHX_EVENT_FORGOTTEN)
	{
		int32 CustomSense = 0;
		Result.Sense = ToSense(static_cast<PhxSense>(Event.value), CustomSense);
		Result.Value = CustomSense;
	}
	return Result;
}

static PhxAttitudeSet ToAttitudes(const FPhalanxAffiliation& Affiliation)
{
	return (Affiliation.bDetectFriendlies ? PHX_ATTITUDE_SET_FRIENDLY : 0)
		| (Affiliation.bDetectNeutrals ? PHX_ATTITUDE_SET_NEUTRAL : 0)
		| (Affiliation.bDetectEnemies ? PHX_ATTITUDE_SET_HOSTILE : 0);
}

void Overlay(PhxAgentDef& Def, const FPhalanxReturnSettings& Settings)
{
	Def.return_enable = Settings.bEnable;
	Def.return_acceptance_radius = Settings.AcceptanceRadius;
	Def.return_retrigger_radius = Settings.RetriggerRadius;
	Def.return_init_delay_min = Settings.InitDelayMin;
	Def.return_init_delay_max = Settings.InitDelayMax;
	Def.return_move_speed_mult = Settings.MoveSpeedMult;
	Def.return_timeout = Settings.Timeout;
	Def.return_disable_on_timeout = Settings.bDisableOnTimeout;
	Def.return_oscillation_window = Settings.OscillationWindow;
	Def.return_check_goal_space = Settings.bCheckGoalSpace;
	Def.return_space_query_interval = Settings.SpaceQueryInterval;
	Def.return_space_probe_mult = Settings.SpaceProbeMult;
	Def.return_space_probe_tolerance = Settings.SpaceProbeTolerance;
}

static void Overlay(PhxAgentDef& Def, const FPhalanxSightSettings& Settings)
{
	Def.sight_enable = Settings.bEnable;
	Def.sight_radius = Settings.SightRadius;
	Def.sight_lose_radius = Settings.LoseSightRadius;
	Def.sight_half_angle = Settings.PeripheralVisionHalfAngle;
	Def.sight_line_of_sight = Settings.bLineOfSight;
	Def.sight_auto_success_range = Settings.AutoSuccessRange;
	Def.sight_interval = Settings.Interval;
	Def.sight_max_seen = static_cast<uint32>(Settings.MaxSeen);
	Def.sight_detect = ToAttitudes(Settings.DetectionByAffiliation);
	Def.sight_max_age = Settings.MaxAge;
}

static void Overlay(PhxAgentDef& Def, const FPhalanxSenseSettings& Settings)
{
	Def.hearing_enable = Settings.bHearing;
	Def.hearing_range = Settings.HearingRange;
	Def.hearing_detect = ToAttitudes(Settings.HearingAffiliation);
	Def.hearing_max_age = Settings.HearingMaxAge;
	Def.damage_enable = Settings.bDamage;
	Def.damage_detect = ToAttitudes(Settings.DamageAffiliation);
	Def.damage_max_age = Settings.DamageMaxAge;
	Def.touch_enable = Settings.bTouch;
	Def.touch_detect = ToAttitudes(Settings.TouchAffiliation);
	Def.touch_max_age = Settings.TouchMaxAge;
	Def.team_sense_enable = Settings.bTeam;
	Def.team_sense_range = Settings.TeamRange;
	Def.team_sense_interval = Settings.TeamInterval;
	Def.team_sense_detect = ToAttitudes(Settings.TeamAffiliation);
	Def.team_sense_max_age = Settings.TeamMaxAge;
	Def.custom_senses = static_cast<PhxSenseSet>(Settings.CustomSenses) << PHX_SENSE_FIRST_CUSTOM;
	Def.custom_detect = ToAttitudes(Settings.CustomAffiliation);
	Def.custom_max_age = Settings.CustomMaxAge;
	Def.memory = static_cast<uint32>(Settings.Memory);
	Def.sources = static_cast<PhxSenseSet>(Settings.Sources);
}

static void Overlay(PhxAgentDef& Def, const FPhalanxChaseSettings& Settings)
{
	Def.chase_enable = Settings.bEnable;
	Def.chase_range = Settings.Range;
	Def.chase_range_margin = Settings.RangeMargin;
	Def.chase_speed_mult = Settings.SpeedMultiplier;
	Def.chase_leash = Settings.Leash;
	Def.chase_give_up_time = Settings.GiveUpTime;
}

static void Overlay(PhxWeapon& Weapon, const FPhalanxWeaponSettings& Settings)
{
	Weapon.damage = static_cast<uint32>(Settings.Damage);
	Weapon.damage_type = static_cast<uint32>(Settings.DamageType);
	Weapon.range = Settings.Range;
	Weapon.min_range = Settings.MinRange;
	Weapon.range_margin = Settings.RangeMargin;
	Weapon.windup = Settings.Windup;
	Weapon.period = Settings.Period;
	Weapon.half_angle = Settings.HalfAngle;
	Weapon.hits_ground = Settings.bHitsGround;
	Weapon.hits_air = Settings.bHitsAir;
	Weapon.knockback = Settings.Knockback;
	Weapon.projectile_enable = Settings.Projectile.bEnable;
	Weapon.projectile_speed = Settings.Projectile.Speed;
	Weapon.projectile_lobbed = Settings.Projectile.bLobbed;
	Weapon.projectile_homing = Settings.Projectile.bHoming;
	Weapon.projectile_lead = Settings.Projectile.bLead;
	Weapon.projectile_scatter = Settings.Projectile.Scatter;
	Weapon.projectile_radius = Settings.Projectile.Radius;
	Weapon.projectile_avoid_overkill = Settings.Projectile.bAvoidOverkill;
	Weapon.splash_radius = Settings.Splash.Radius;
	Weapon.splash_falloff = Settings.Splash.Falloff;
	Weapon.splash_friendly_fire = Settings.Splash.bFriendlyFire;
	Weapon.effect_duration = Settings.Effect.Duration;
	Weapon.effect_speed_mult = Settings.Effect.SpeedMultiplier;
	Weapon.effect_stun = Settings.Effect.bStun;
	Weapon.effect_damage_per_second = static_cast<uint32>(Settings.Effect.DamagePerSecond);
}

static PhxWeapons WithWeapons(PhxWeapons Defaults, const TArray<FPhalanxWeaponSettings>& Weapons)
{
	// The library refuses a count past its limit, and says so.
	Defaults.count = static_cast<uint32>(Weapons.Num());
	for (int32 Index = 0; Index < Weapons.Num() && Index < static_cast<int32>(PHX_MAX_WEAPONS); ++Index)
	{
		Overlay(Defaults.items[Index], Weapons[Index]);
	}
	return Defaults;
}

static void Overlay(PhxAgentDef& Def, const FPhalanxTargetingSettings& Settings)
{
	Def.targeting_kind = static_cast<uint32>(Settings.Kind);
	Def.targeting_priority = static_cast<uint32>(Settings.Priority);
	Def.targeting_prefer = static_cast<uint16>(Settings.Prefer);
	Def.targeting_ignore = static_cast<uint16>(Settings.Ignore);
	Def.targeting_spread = Settings.Spread;
	Def.targeting_investigate = Settings.bInvestigate;
}

// The count stays as it is, so that the library refuses too many corners.
static PhxFootprint ToFootprint(const TArray<FVector2D>& Corners)
{
	PhxFootprint Footprint{};
	Footprint.count = static_cast<uint32>(Corners.Num());
	for (int32 Index = 0; Index < Corners.Num() && Index < PHX_MAX_FOOTPRINT_CORNERS; ++Index)
	{
		Footprint.corners[Index] = ToVec2(Corners[Index]);
	}
	return Footprint;
}

PhxAgentDef ToDef(const FPhalanxAgentSettings& Settings)
{
	PhxAgentDef Def = phx::defaults(phx_agent_def_init);
	Def.team = ToTeam(Settings.Team);
	Def.radius = Settings.Radius;
	Def.half_height = Settings.HalfHeight;
	Def.avoidance = ToVec2(Settings.Avoidance);
	Def.mass = Settings.Mass;
	Def.layers = static_cast<uint16>(Settings.Layers);
	Def.mask = static_cast<uint16>(Settings.LayerMask);
	Def.movable = Settings.bMovable;
	Def.speed = Settings.Speed;
	Def.acceleration = Settings.Acceleration;
	Def.deceleration = Settings.Deceleration;
	Def.turn_rate = Settings.TurnRate;
	Def.stopped = Settings.bStopped;
	Def.host_driven = Settings.bHostDriven;
	Def.flying = Settings.bFlying;
	Def.flight_height = Settings.FlightHeight;
	Def.climb_rate = Settings.ClimbRate;
	Def.lock_z = Settings.bLockZ;
	Def.movement_kind = static_cast<uint32>(Settings.MovementKind);
	Def.vision = Settings.Vision;
	Def.uses_spotters = Settings.bUsesSpotters;
	Def.breach_cost = Settings.BreachCost;
	Def.health = static_cast<uint32>(Settings.Health);
	Def.regeneration = Settings.Regeneration;
	Def.dying_time = Settings.DyingTime;
	Def.armor_flat = static_cast<uint32>(Settings.Armor.Flat);
	Def.armor_class = static_cast<uint32>(Settings.Armor.ArmorClass);
	Def.weapons = WithWeapons(Def.weapons, Settings.Weapons);
	Def.footprint = ToFootprint(Settings.Footprint);
	Def.hills_hide = Settings.bHillsHide;
	Def.steering_turn_radius = Settings.Steering.TurnRadius;
	Def.steering_reverse = Settings.Steering.Reverse;
	Def.steering_pivot = Settings.Steering.bPivot;
	Def.charge_enable = Settings.Charge.bEnable;
	Def.charge_threshold = Settings.Charge.Threshold;
	Def.charge_acceleration = Settings.Charge.Acceleration;
	Def.charge_knockback = Settings.Charge.Knockback;
	Def.charge_damage = static_cast<uint32>(Settings.Charge.Damage);
	Def.charge_damage_type = static_cast<uint32>(Settings.Charge.DamageType);
	Overlay(Def, Settings.ReturnToGoal);
	Overlay(Def, Settings.Chase);
	Overlay(Def, Settings.Targeting);
	Overlay(Def, Settings.Sight);
	Overlay(Def, Settings.Senses);
	return Def;
}

PhxMoveDef ToDef(const FPhalanxMoveSettings& Settings)
{
	PhxMoveDef Def = phx::defaults(phx_move_def_init);
	Def.acceptance_radius = Settings.AcceptanceRadius;
	Def.facing = ToVec2(Settings.Facing);
	Def.match_speed = Settings.bMatchSpeed;
	Def.stuck_time = Settings.StuckTime;
	Def.attack = Settings.bAttack;
	Def.persist = Settings.bPersist;
	return Def;
}

PhxFilterDef ToDef(const FPhalanxFilter& Filter)
{
	PhxFilterDef Def = phx::defaults(phx_filter_def_init);
	Def.team = Filter.bOnlyTeam ? ToTeam(Filter.Team) : PHX_TEAM_ANY;
	Def.include_dying = Filter.bIncludeDying;
	if (Filter.Observer.IsSet() || Filter.ObserverTeam != -1)
	{
		Def.observer_agent = ToId(Filter.Observer);
		Def.observer_team = Filter.Observer.IsSet() ? PHX_TEAM_ANY : ToTeam(Filter.ObserverTeam);
		Def.attitudes = ToAttitudes(Filter.Affiliation);
	}
	return Def;
}
}

PhxVec2 FPhalanxSpace::ToLocal2D(const FVector& Location) const
{
	const PhxVec3 Position = ToLocal(Location);
	return {Position.x, Position.y};
}

std::vector<PhxVec3> FPhalanxSpace::ToLocal(const TArray<FVector>& Locations) const
{
	std::vector<PhxVec3> Positions;
	Positions.reserve(Locations.Num());
	for (const FVector& Location : Locations)
	{
		Positions.push_back(ToLocal(Location));
	}
	return Positions;
}

std::vector<PhxVec2> FPhalanxSpace::ToLocal2D(const TArray<FVector>& Locations) const
{
	std::vector<PhxVec2> Positions;
	for (const FVector& Location : Locations)
	{
		Positions.push_back(ToLocal2D(Location));
	}
	return Positions;
}

TArray<FVector> FPhalanxSpace::ToLevel(const std::vector<PhxVec3>& Positions) const
{
	TArray<FVector> Locations;
	Locations.Reserve(static_cast<int32>(Positions.size()));
	for (const PhxVec3& Position : Positions)
	{
		Locations.Add(ToLevel(Position));
	}
	return Locations;
}
