import { useThree } from '@react-three/fiber';
import { useEffect } from 'react';
import { ListenerObject } from '../three/listener.js';
import { useAudio } from './provider.js';

/** Puts the listener on the default camera, whichever that is. */
export function Listener(): null {
  const renderer = useAudio();
  const camera = useThree((state) => state.camera);
  useEffect(() => {
    const listener = new ListenerObject(renderer);
    camera.add(listener);
    return () => void listener.removeFromParent();
  }, [renderer, camera]);
  return null;
}
