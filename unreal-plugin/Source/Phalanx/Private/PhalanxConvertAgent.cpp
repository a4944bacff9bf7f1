#include "PhalanxAgentSettings.h"
#include "PhalanxConvert.h"

namespace Phalanx
{
/** Pairs each setting of the library with its property, once for both directions. */
class FSettingsCopier
{
public:
	enum class EDirection : uint8
	{
		ToLibrary,
		FromLibrary
	};

	explicit FSettingsCopier(EDirection Direction) : bToLibrary(Direction == EDirection::ToLibrary) {}

	void Copy(PhxAgentDef& Def, FPhalanxReturnSettings& Settings) const
	{
		Copy(Def.return_enable, Settings.bEnable);
		Copy(Def.return_acceptance_radius, Settings.AcceptanceRadius);
		Copy(Def.return_retrigger_radius, Settings.RetriggerRadius);
		Copy(Def.return_init_delay_min, Settings.InitDelayMin);
		Copy(Def.return_init_delay_max, Settings.InitDelayMax);
		Copy(Def.return_move_speed_mult, Settings.MoveSpeedMult);
		Copy(Def.return_timeout, Settings.Timeout);
		Copy(Def.return_disable_on_timeout, Settings.bDisableOnTimeout);
		Copy(Def.return_oscillation_window, Settings.OscillationWindow);
		Copy(Def.return_check_goal_space, Settings.bCheckGoalSpace);
		Copy(Def.return_space_query_interval, Settings.SpaceQueryInterval);
		Copy(Def.return_space_probe_mult, Settings.SpaceProbeMult);
		Copy(Def.return_space_probe_tolerance, Settings.SpaceProbeTolerance);
	}

	void Copy(PhxAgentDef& Def, FPhalanxSightSettings& Settings) const
	{
		Copy(Def.sight_enable, Settings.bEnable);
		Copy(Def.sight_radius, Settings.SightRadius);
		Copy(Def.sight_lose_radius, Settings.LoseSightRadius);
		Copy(Def.sight_half_angle, Settings.PeripheralVisionHalfAngle);
		Copy(Def.sight_line_of_sight, Settings.bLineOfSight);
		Copy(Def.sight_auto_success_range, Settings.AutoSuccessRange);
		Copy(Def.sight_interval, Settings.Interval);
		Copy(Def.sight_max_seen, Settings.MaxSeen);
		Copy(Def.sight_detect, Settings.DetectionByAffiliation);
		Copy(Def.sight_max_age, Settings.MaxAge);
	}

	void Copy(PhxAgentDef& Def, FPhalanxSenseSettings& Settings) const
	{
		Copy(Def.hearing_enable, Settings.bHearing);
		Copy(Def.hearing_range, Settings.HearingRange);
		Copy(Def.hearing_detect, Settings.HearingAffiliation);
		Copy(Def.hearing_max_age, Settings.HearingMaxAge);
		Copy(Def.damage_enable, Settings.bDamage);
		Copy(Def.damage_detect, Settings.DamageAffiliation);
		Copy(Def.damage_max_age, Settings.DamageMaxAge);
		Copy(Def.touch_enable, Settings.bTouch);
		Copy(Def.touch_detect, Settings.TouchAffiliation);
		Copy(Def.touch_max_age, Settings.TouchMaxAge);
		Copy(Def.team_sense_enable, Settings.bTeam);
		Copy(Def.team_sense_range, Settings.TeamRange);
		Copy(Def.team_sense_interval, Settings.TeamInterval);
		Copy(Def.team_sense_detect, Settings.TeamAffiliation);
		Copy(Def.team_sense_max_age, Settings.TeamMaxAge);
		CustomSenses(Def.custom_senses, Settings.CustomSenses);
		Copy(Def.custom_detect, Settings.CustomAffiliation);
		Copy(Def.custom_max_age, Settings.CustomMaxAge);
		Copy(Def.memory, Settings.Memory);
		Copy(Def.sources, Settings.Sources);
	}

	void Copy(PhxAgentDef& Def, FPhalanxChaseSettings& Settings) const
	{
		Copy(Def.chase_enable, Settings.bEnable);
		Copy(Def.chase_range, Settings.Range);
		Copy(Def.chase_range_margin, Settings.RangeMargin);
		Copy(Def.chase_speed_mult, Settings.SpeedMultiplier);
		Copy(Def.chase_leash, Settings.Leash);
		Copy(Def.chase_give_up_time, Settings.GiveUpTime);
	}

	void Copy(PhxWeapon& Weapon, FPhalanxWeaponSettings& Settings) const
	{
		Copy(Weapon.damage, Settings.Damage);
		Copy(Weapon.damage_type, Settings.DamageType);
		Copy(Weapon.range, Settings.Range);
		Copy(Weapon.min_range, Settings.MinRange);
		Copy(Weapon.range_margin, Settings.RangeMargin);
		Copy(Weapon.windup, Settings.Windup);
		Copy(Weapon.period, Settings.Period);
		Copy(Weapon.half_angle, Settings.HalfAngle);
		Copy(Weapon.hits_ground, Settings.bHitsGround);
		Copy(Weapon.hits_air, Settings.bHitsAir);
		Copy(Weapon.knockback, Settings.Knockback);
		Copy(Weapon.projectile_enable, Settings.Projectile.bEnable);
		Copy(Weapon.projectile_speed, Settings.Projectile.Speed);
		Copy(Weapon.projectile_lobbed, Settings.Projectile.bLobbed);
		Copy(Weapon.projectile_homing, Settings.Projectile.bHoming);
		Copy(Weapon.projectile_lead, Settings.Projectile.bLead);
		Copy(Weapon.projectile_scatter, Settings.Projectile.Scatter);
		Copy(Weapon.projectile_radius, Settings.Projectile.Radius);
		Copy(Weapon.projectile_avoid_overkill, Settings.Projectile.bAvoidOverkill);
		Copy(Weapon.splash_radius, Settings.Splash.Radius);
		Copy(Weapon.splash_falloff, Settings.Splash.Falloff);
		Copy(Weapon.splash_friendly_fire, Settings.Splash.bFriendlyFire);
		Copy(Weapon.effect_duration, Settings.Effect.Duration);
		Copy(Weapon.effect_speed_mult, Settings.Effect.SpeedMultiplier);
		Copy(Weapon.effect_stun, Settings.Effect.bStun);
		Copy(Weapon.effect_damage_per_second, Settings.Effect.DamagePerSecond);
	}

	void Copy(PhxAgentDef& Def, FPhalanxTargetingSettings& Settings) const
	{
		Copy(Def.targeting_kind, Settings.Kind);
		Copy(Def.targeting_priority, Settings.Priority);
		Copy(Def.targeting_prefer, Settings.Prefer);
		Copy(Def.targeting_ignore, Settings.Ignore);
		Copy(Def.targeting_spread, Settings.Spread);
		Copy(Def.targeting_investigate, Settings.bInvestigate);
	}

	void Copy(PhxAgentDef& Def, FPhalanxAgentSettings& Settings) const
	{
		Team(Def.team, Settings.Team);
		Copy(Def.radius, Settings.Radius);
		Copy(Def.half_height, Settings.HalfHeight);
		Copy(Def.avoidance, Settings.Avoidance);
		Copy(Def.mass, Settings.Mass);
		Copy(Def.layers, Settings.Layers);
		Copy(Def.mask, Settings.LayerMask);
		Copy(Def.movable, Settings.bMovable);
		Copy(Def.speed, Settings.Speed);
		Copy(Def.acceleration, Settings.Acceleration);
		Copy(Def.deceleration, Settings.Deceleration);
		Copy(Def.turn_rate, Settings.TurnRate);
		Copy(Def.stopped, Settings.bStopped);
		Copy(Def.host_driven, Settings.bHostDriven);
		Copy(Def.flying, Settings.bFlying);
		Copy(Def.flight_height, Settings.FlightHeight);
		Copy(Def.climb_rate, Settings.ClimbRate);
		Copy(Def.lock_z, Settings.bLockZ);
		Copy(Def.movement_kind, Settings.MovementKind);
		Copy(Def.vision, Settings.Vision);
		Copy(Def.uses_spotters, Settings.bUsesSpotters);
		Copy(Def.breach_cost, Settings.BreachCost);
		Copy(Def.health, Settings.Health);
		Copy(Def.regeneration, Settings.Regeneration);
		Copy(Def.dying_time, Settings.DyingTime);
		Copy(Def.armor_flat, Settings.Armor.Flat);
		Copy(Def.armor_class, Settings.Armor.ArmorClass);
		Copy(Def.weapons, Settings.Weapons);
		Copy(Def.footprint, Settings.Footprint);
		Copy(Def.hills_hide, Settings.bHillsHide);
		Copy(Def.steering_turn_radius, Settings.Steering.TurnRadius);
		Copy(Def.steering_reverse, Settings.Steering.Reverse);
		Copy(Def.steering_pivot, Settings.Steering.bPivot);
		Copy(Def.charge_enable, Settings.Charge.bEnable);
		Copy(Def.charge_threshold, Settings.Charge.Threshold);
		Copy(Def.charge_acceleration, Settings.Charge.Acceleration);
		Copy(Def.charge_knockback, Settings.Charge.Knockback);
		Copy(Def.charge_damage, Settings.Charge.Damage);
		Copy(Def.charge_damage_type, Settings.Charge.DamageType);
		Copy(Def, Settings.ReturnToGoal);
		Copy(Def, Settings.Chase);
		Copy(Def, Settings.Targeting);
		Copy(Def, Settings.Sight);
		Copy(Def, Settings.Senses);
	}

private:
	template <class FField, class FValue>
	void Copy(FField& Field, FValue& Property) const
	{
		if (bToLibrary)
		{
			Field = static_cast<FField>(Property);
		}
		else
		{
			Property = static_cast<FValue>(Field);
		}
	}

	/** For a pair whose values differ in form. */
	template <class FField, class FValue>
	void Assign(FField& Field, const FField& FromProperty, FValue& Property, const FValue& FromField) const
	{
		if (bToLibrary)
		{
			Field = FromProperty;
		}
		else
		{
			Property = FromField;
		}
	}

	void Team(PhxTeam& Field, int32& Property) const
	{
		Assign(Field, ToTeam(Property), Property, FromTeam(Field));
	}

	void CustomSenses(PhxSenseSet& Field, int32& Property) const
	{
		Assign(Field, static_cast<PhxSenseSet>(Property) << PHX_SENSE_FIRST_CUSTOM, Property, static_cast<int32>(Field >> PHX_SENSE_FIRST_CUSTOM));
	}

	void Copy(PhxVec2& Field, FVector2D& Property) const
	{
		Assign(Field, ToVec2(Property), Property, ToVector2D(Field));
	}

	void Copy(PhxAttitudeSet& Field, FPhalanxAffiliation& Property) const
	{
		Assign(Field, ToAttitudes(Property), Property, ToAffiliation(Field));
	}

	void Copy(PhxWeapons& Field, TArray<FPhalanxWeaponSettings>& Property) const
	{
		CopyItems(Field.count, Field.items, PHX_MAX_WEAPONS, Property);
	}

	void Copy(PhxFootprint& Field, TArray<FVector2D>& Property) const
	{
		CopyItems(Field.count, Field.corners, PHX_MAX_FOOTPRINT_CORNERS, Property);
	}

	/** A count past the limit stays as it is, so that the library refuses it and says so. */
	template <class FField, class FValue>
	void CopyItems(uint32& Count, FField* Fields, int32 Limit, TArray<FValue>& Properties) const
	{
		Count = bToLibrary ? static_cast<uint32>(Properties.Num()) : Count;
		Properties.SetNum(static_cast<int32>(Count));
		for (int32 Index = 0; Index < FMath::Min(Properties.Num(), Limit); ++Index)
		{
			Copy(Fields[Index], Properties[Index]);
		}
	}

	bool bToLibrary;
};

void Overlay(PhxAgentDef& Def, const FPhalanxReturnSettings& Settings)
{
	FPhalanxReturnSettings Source = Settings;
	FSettingsCopier(FSettingsCopier::EDirection::ToLibrary).Copy(Def, Source);
}

PhxAgentDef ToDef(const FPhalanxAgentSettings& Settings)
{
	PhxAgentDef Def = phx::defaults(phx_agent_def_init);
	FPhalanxAgentSettings Source = Settings;
	FSettingsCopier(FSettingsCopier::EDirection::ToLibrary).Copy(Def, Source);
	return Def;
}

FPhalanxAgentSettings ToSettings(PhxAgentDef Def)
{
	FPhalanxAgentSettings Settings;
	FSettingsCopier(FSettingsCopier::EDirection::FromLibrary).Copy(Def, Settings);
	return Settings;
}
}
