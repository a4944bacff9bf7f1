#pragma once

#include "PhalanxCore.h"
#include "PhalanxLook.h"

/** The custom data of an agent's instance. The first four are those that AnimToTexture's materials read. */
struct FPhalanxInstanceData
{
	float TimeOffset = 0.f;
	float PlayRate = 0.f;
	float StartFrame = 0.f;
	float EndFrame = 0.f;
	float Red = 0.f;
	float Green = 0.f;
	float Blue = 0.f;
	float Health = 0.f;
	float Selected = 0.f;
	float Clip = 0.f;
	float StartTime = 0.f;

	bool operator==(const FPhalanxInstanceData& Other) const = default;
};

/** Between the simulation's ticks and the world's seconds, which a material's Time node gives. */
struct FPhalanxDrawTime
{
	double Seconds = 0.0;

	/** With the fraction that is drawn now. */
	double Tick = 0.0;
	double SecondsPerTick = 0.0;

	double SecondsAt(uint32 PastTick) const { return Seconds - FMath::Max(Tick - PastTick, 0.0) * SecondsPerTick; }
};

/** Chooses one agent's clip, and remembers when that began. */
class FPhalanxAnimation
{
public:
	/** Call it once for each frame of the simulation. It fills the animation's part of the data. */
	void Update(const FPhalanxLook& Look, const PhxAgentState& State, const PhxCombatState& Combat, const FPhalanxDrawTime& Time, FPhalanxInstanceData& Data);

	EPhalanxClip GetClip() const { return Clip; }

private:
	void NoteAction(const PhxAgentState& State, const PhxCombatState& Combat, const FPhalanxDrawTime& Time);
	void Loop(const FPhalanxLook& Look, const PhxAgentState& State, double Now);

	EPhalanxClip Clip = EPhalanxClip::Idle;
	double StartTime = 0.0;

	/** Zero until the first update. */
	float Rate = 0.f;

	PhxAction Action = PHX_ACTION_NONE;
	uint32 ActionTick = 0;
	double ActionTime = 0.0;
};
