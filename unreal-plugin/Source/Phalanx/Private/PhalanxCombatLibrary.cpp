#include "PhalanxCombatLibrary.h"

#include "PhalanxSimulation.h"

namespace Phalanx
{
static PhxEventKind ToEventKind(EPhalanxFrequentEvent Kind)
{
	switch (Kind)
	{
	case EPhalanxFrequentEvent::Attacked: return PHX_EVENT_ATTACKED;
	case EPhalanxFrequentEvent::Damaged: return PHX_EVENT_DAMAGED;
	case EPhalanxFrequentEvent::Struck: return PHX_EVENT_STRUCK;
	case EPhalanxFrequentEvent::Healed: return PHX_EVENT_HEALED;
	case EPhalanxFrequentEvent::Impact: return PHX_EVENT_IMPACT;
	case EPhalanxFrequentEvent::Sensed: return PHX_EVENT_SENSED;
	case EPhalanxFrequentEvent::Lost: return PHX_EVENT_LOST;
	case EPhalanxFrequentEvent::Forgotten: return PHX_EVENT_FORGOTTEN;
	case EPhalanxFrequentEvent::ChaseStarted: return PHX_EVENT_CHASE_STARTED;
	case EPhalanxFrequentEvent::ChaseEnded: return PHX_EVENT_CHASE_ENDED;
	case EPhalanxFrequentEvent::InRange: return PHX_EVENT_IN_RANGE;
	case EPhalanxFrequentEvent::OutOfRange: return PHX_EVENT_OUT_OF_RANGE;
	}
	// The library refuses it.
	return ~PhxEventKind{0};
}

static PhxHitDef ToHit(const FPhalanxHitSettings& Settings, bool bHeals)
{
	PhxHitDef Def = phx::defaults(phx_hit_def_init);
	Def.heals = bHeals;
	Def.source = ToId(Settings.Source);
	Def.damage_type = static_cast<uint32>(Settings.DamageType);
	Def.ignores_armor = Settings.bIgnoresArmor;
	Def.knockback = Settings.Knockback;
	Def.effect_duration = Settings.Effect.Duration;
	Def.effect_speed_mult = Settings.Effect.SpeedMultiplier;
	Def.effect_stun = Settings.Effect.bStun;
	Def.effect_damage_per_second = static_cast<uint32>(Settings.Effect.DamagePerSecond);
	return Def;
}

static bool Hit(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, int32 Amount, const PhxHitDef& Def)
{
	const uint32_t Each = static_cast<uint32_t>(Amount);
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_agents_hit(Sim.Get(), &Def, ToIds(Agents).data(), Agents.Num(), &Each, 1); });
}

static bool HitArea(const UObject* WorldContextObject, const FVector& Center, float Radius, int32 Amount, PhxHitDef Def, const FPhalanxAreaSettings& Area)
{
	Def.falloff = Area.Falloff;
	Def.team = ToTeam(Area.Team);
	Def.affects = ToAttitudes(Area.Affects);
	Def.hits_ground = Area.bHitsGround;
	Def.hits_air = Area.bHitsAir;
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim) { return phx_area_hit(Sim.Get(), &Def, Sim.Space.ToLocal2D(Center), Radius, static_cast<uint32>(Amount)); });
}

static FPhalanxCombatState ToCombatState(const PhxCombatState& State)
{
	FPhalanxCombatState Result;
	Result.Agent = ToAgent(State.id);
	Result.Health = static_cast<int32>(State.health);
	Result.MaxHealth = static_cast<int32>(State.max_health);
	Result.Action = static_cast<EPhalanxCombatAction>(State.action);
	Result.ActionTick = static_cast<int32>(State.action_tick);
	Result.Weapon = static_cast<int32>(State.weapon);
	Result.SpeedMultiplier = State.speed_mult;
	Result.bStunned = State.stunned != 0;
	Result.DamagePerSecond = static_cast<int32>(State.damage_per_second);
	return Result;
}

static FPhalanxProjectile ToProjectile(const PhxProjectile& Projectile, const FPhalanxSpace& Space)
{
	FPhalanxProjectile Result;
	Result.Id = Projectile.id;
	Result.Source = ToAgent(Projectile.source);
	Result.Target = ToAgent(Projectile.target);
	Result.Team = FromTeam(Projectile.team);
	Result.Weapon = static_cast<int32>(Projectile.weapon);
	Result.Location = Space.ToLevel(Projectile.position);
	Result.Destination = Space.ToLevel(Projectile.destination);
	Result.LaunchTick = static_cast<int32>(Projectile.launch_tick);
	Result.LandingTick = static_cast<int32>(Projectile.landing_tick);
	return Result;
}
}

bool UPhalanxCombatLibrary::DamageAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, int32 Amount, FPhalanxHitSettings Settings)
{
	return Phalanx::Hit(WorldContextObject, Agents, Amount, Phalanx::ToHit(Settings, false));
}

bool UPhalanxCombatLibrary::HealAgents(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, int32 Amount, FPhalanxHitSettings Settings)
{
	return Phalanx::Hit(WorldContextObject, Agents, Amount, Phalanx::ToHit(Settings, true));
}

bool UPhalanxCombatLibrary::ApplyEffect(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents, FPhalanxEffectSettings Effect, FPhalanxAgent Source)
{
	FPhalanxHitSettings Settings;
	Settings.Source = Source;
	Settings.Effect = Effect;
	return DamageAgents(WorldContextObject, Agents, 0, Settings);
}

bool UPhalanxCombatLibrary::DamageArea(const UObject* WorldContextObject, FVector Center, float Radius, int32 Amount, FPhalanxHitSettings Settings, FPhalanxAreaSettings Area)
{
	return Phalanx::HitArea(WorldContextObject, Center, Radius, Amount, Phalanx::ToHit(Settings, false), Area);
}

bool UPhalanxCombatLibrary::HealArea(const UObject* WorldContextObject, FVector Center, float Radius, int32 Amount, FPhalanxHitSettings Settings, FPhalanxAreaSettings Area)
{
	return Phalanx::HitArea(WorldContextObject, Center, Radius, Amount, Phalanx::ToHit(Settings, true), Area);
}

bool UPhalanxCombatLibrary::SetDamageTable(const UObject* WorldContextObject, int32 ClassCount, const TArray<int32>& Percent)
{
	return FPhalanxSimulation::Change(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		return phx_world_set_damage_table(Sim.Get(), static_cast<uint32>(ClassCount), Phalanx::ToValues<uint32_t>(Percent).data(), Percent.Num());
	});
}

TArray<FPhalanxCombatState> UPhalanxCombatLibrary::GetCombatStates(const UObject* WorldContextObject, const TArray<FPhalanxAgent>& Agents)
{
	return Phalanx::ConvertEach(FPhalanxSimulation::ReadEach(WorldContextObject, Phalanx::ToIds(Agents), &phx_agents_read_combat), &Phalanx::ToCombatState);
}

TArray<FPhalanxProjectile> UPhalanxCombatLibrary::GetProjectiles(const UObject* WorldContextObject)
{
	TArray<FPhalanxProjectile> Projectiles;
	FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim)
	{
		std::vector<PhxProjectile> Found;
		const PhxResult Result = phx::read_projectiles(Sim.Get(), Found);
		Projectiles = Phalanx::ConvertEach(Found, [&Sim](const PhxProjectile& Projectile) { return Phalanx::ToProjectile(Projectile, Sim.Space); });
		return Result;
	});
	return Projectiles;
}

bool UPhalanxCombatLibrary::SetEventsEnabled(const UObject* WorldContextObject, const TArray<EPhalanxFrequentEvent>& Kinds, bool bEnabled)
{
	const std::vector<PhxEventKind> Values = Phalanx::ToValues<PhxEventKind>(Kinds, &Phalanx::ToEventKind);
	return FPhalanxSimulation::Read(WorldContextObject, [&](FPhalanxSimulation& Sim) { return (bEnabled ? phx_events_enable : phx_events_disable)(Sim.Get(), Values.data(), Values.size()); });
}
