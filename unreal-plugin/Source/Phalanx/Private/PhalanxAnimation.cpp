#include "PhalanxAnimation.h"

namespace Phalanx
{
/** In cm/s. An agent that is only jostled stays idle. */
static constexpr float LeastWalkSpeed = 20.f;

/** A gait is kept until the speed is this far below its threshold, so that it does not flicker. */
static constexpr float GaitHysteresis = 0.85f;

/** For a clip that the look does not list, since a material may still use its number. */
static constexpr double DefaultClipSeconds = 0.5;

static FPhalanxClipFrames FramesOf(const FPhalanxLook& Look, EPhalanxClip Clip)
{
	const FPhalanxClipFrames* Frames = Look.Clips.Find(Clip);
	return Frames ? *Frames : Look.Clips.FindRef(EPhalanxClip::Idle);
}

static float RateOf(const FPhalanxClipFrames& Frames)
{
	return FMath::Max(Frames.PlayRate, 0.01f);
}

static double SecondsOf(const FPhalanxLook& Look, EPhalanxClip Clip)
{
	const FPhalanxClipFrames* Frames = Look.Clips.Find(Clip);
	return Frames ? (Frames->EndFrame - Frames->StartFrame + 1.0) / (FMath::Max(Look.SampleRate, 1.f) * RateOf(*Frames)) : DefaultClipSeconds;
}

static EPhalanxClip ClipOf(PhxAction Action)
{
	return Action == PHX_ACTION_DYING ? EPhalanxClip::Dying : Action == PHX_ACTION_HIT ? EPhalanxClip::Hit : EPhalanxClip::WindUp;
}
}

void FPhalanxAnimation::Update(const FPhalanxLook& Look, const PhxAgentState& State, const PhxCombatState& Combat, const FPhalanxDrawTime& Time, FPhalanxInstanceData& Data)
{
	NoteAction(State, Combat, Time);

	// The material loops every clip, so one that plays once must end before the next update would be too late.
	const EPhalanxClip Once = Phalanx::ClipOf(Action);
	const bool bIsOver = Time.Seconds + Time.SecondsPerTick >= ActionTime + Phalanx::SecondsOf(Look, Once);
	const bool bLasts = Action == PHX_ACTION_DYING || Action == PHX_ACTION_WIND_UP;
	if (Action != PHX_ACTION_NONE && (bLasts || !bIsOver))
	{
		Clip = Once;
		StartTime = ActionTime;
		Rate = Phalanx::RateOf(Phalanx::FramesOf(Look, Clip));
	}
	else
	{
		Loop(Look, State, Time.Seconds);
	}

	const FPhalanxClipFrames Frames = Phalanx::FramesOf(Look, Clip);
	Data.TimeOffset = static_cast<float>(-StartTime);
	Data.PlayRate = Rate;
	Data.StartFrame = static_cast<float>(bLasts && bIsOver ? Frames.EndFrame : Frames.StartFrame);
	Data.EndFrame = static_cast<float>(Frames.EndFrame);
	Data.Clip = static_cast<float>(Clip);
	Data.StartTime = static_cast<float>(StartTime);
}

void FPhalanxAnimation::NoteAction(const PhxAgentState& State, const PhxCombatState& Combat, const FPhalanxDrawTime& Time)
{
	if (State.activity == PHX_ACTIVITY_DYING && Combat.action != PHX_ACTION_DYING)
	{
		// An agent with neither health nor weapons shows no action.
		ActionTime = Action == PHX_ACTION_DYING ? ActionTime : Time.Seconds;
		Action = PHX_ACTION_DYING;
	}
	else if (Combat.action != Action || Combat.action_tick != ActionTick)
	{
		const bool bFollowsThrough = Action == PHX_ACTION_WIND_UP && Combat.action == PHX_ACTION_RELEASE;
		ActionTime = bFollowsThrough ? ActionTime : Time.SecondsAt(Combat.action_tick);
		Action = Combat.action;
		ActionTick = Combat.action_tick;
	}
}

void FPhalanxAnimation::Loop(const FPhalanxLook& Look, const PhxAgentState& State, double Now)
{
	const float Speed = FMath::Sqrt(State.velocity.x * State.velocity.x + State.velocity.y * State.velocity.y);
	const auto Reaches = [this, Speed](EPhalanxClip Gait, float Threshold) { return Speed >= Threshold * (Clip == Gait ? Phalanx::GaitHysteresis : 1.f); };
	const EPhalanxClip NewClip = !Reaches(EPhalanxClip::Walk, Phalanx::LeastWalkSpeed) ? EPhalanxClip::Idle : Reaches(EPhalanxClip::Run, Look.RunSpeed) ? EPhalanxClip::Run : EPhalanxClip::Walk;

	// In tenths, so that a steady walker's data does not change.
	const FPhalanxClipFrames Frames = Phalanx::FramesOf(Look, NewClip);
	const float Pace = NewClip != EPhalanxClip::Idle && Frames.Speed > 0.f ? FMath::Max(FMath::FloorToFloat(10.f * Speed / Frames.Speed + 0.5f), 1.f) / 10.f : 1.f;
	const float NewRate = Phalanx::RateOf(Frames) * Pace;
	if (NewClip != Clip || Rate == 0.f)
	{
		// Each starts somewhere else in the loop, or a whole army would breathe as one.
		const double Phase = static_cast<double>(phx::key_of(&State.id, sizeof(State.id)) % 251) / 251.0;
		StartTime = Now - Phase * Phalanx::SecondsOf(Look, NewClip);
	}
	else if (NewRate != Rate)
	{
		// The pose stays as it is.
		StartTime = Now - (Now - StartTime) * Rate / NewRate;
	}
	Clip = NewClip;
	Rate = NewRate;
}
